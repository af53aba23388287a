//! The fitted network that tells marks from other outlines. See [`HIDDEN_UNITS`].

use askance_model::marks::fitted::{FIRST, LAST, SECOND};
use askance_model::marks::{HIDDEN_UNITS, INPUTS, WEIGHT_BITS};
use fearless_simd::prelude::*;

use crate::lanes::{Ints, LANES, Shorts};

/// For each two inputs, each unit's two weights side by side. One instruction multiplies and adds such pairs.
#[repr(align(32))]
struct Layer<const PAIRS: usize> {
    weights: [[i16; 2 * HIDDEN_UNITS]; PAIRS],
    biases: [i32; HIDDEN_UNITS],
}

static FIRST_LAYER: Layer<{ INPUTS / 2 }> = Layer::of(&FIRST);
static SECOND_LAYER: Layer<{ HIDDEN_UNITS / 2 }> = Layer::of(&SECOND);

impl<const PAIRS: usize> Layer<PAIRS> {
    /// `rows` has one for each input, and then the biases.
    const fn of(rows: &[[i16; HIDDEN_UNITS]]) -> Self {
        let mut layer = Self { weights: [[0; _]; _], biases: [0; _] };
        let mut at = 0;
        while at < 2 * PAIRS * HIDDEN_UNITS {
            let (input, unit) = (at / HIDDEN_UNITS, at % HIDDEN_UNITS);
            layer.weights[input / 2][2 * unit + input % 2] = rows[input][unit];
            layer.biases[unit] = 255 * rows[2 * PAIRS][unit] as i32;
            at += 1;
        }
        layer
    }

    #[inline(always)]
    fn units<S: Simd>(&self, simd: S, inputs: &[u8]) -> [u8; HIDDEN_UNITS] {
        let mut pairs = [0; PAIRS];
        for (pair, inputs) in pairs.iter_mut().zip(inputs.as_chunks().0) {
            let both = i32::from(u16::from_le_bytes(*inputs));
            *pair = both & 0xff | (both >> 8) << 16;
        }
        let mut sums = [Ints::splat(simd, 0); HIDDEN_UNITS / LANES];
        for (&pair, weights) in pairs.iter().zip(&self.weights) {
            let pair: Shorts<S> = Ints::splat(simd, pair).bitcast();
            for (sum, weights) in sums.iter_mut().zip(weights.chunks_exact(2 * LANES)) {
                *sum += Shorts::from_slice(simd, weights).pairwise_dot_product(pair);
            }
        }
        let mut units = [0; HIDDEN_UNITS];
        for (unit, value) in units.iter_mut().enumerate() {
            let sum = sums[unit / LANES][unit % LANES] + self.biases[unit];
            *value = (sum >> WEIGHT_BITS).clamp(0, 255) as u8;
        }
        units
    }
}

#[inline(always)]
pub fn is_mark<S: Simd>(simd: S, inputs: &[u8; INPUTS]) -> bool {
    let hidden = SECOND_LAYER.units(simd, &FIRST_LAYER.units(simd, inputs));
    let weighted =
        hidden.iter().zip(LAST).map(|(&unit, weight)| i32::from(unit) * i32::from(weight));
    weighted.sum::<i32>() + 255 * i32::from(LAST[HIDDEN_UNITS]) > 0
}
