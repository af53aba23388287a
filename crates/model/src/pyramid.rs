//! Where each Gaussian of the band model is stored, and the kernels that make it.
//!
//! Each level halves the one before. Its *base* comes from the previous base through one reducing
//! kernel, and its other Gaussians are blurs of that base. A *layer* is one Gaussian minus the
//! next coarser; for a level's last layer that is the next level's base, enlarged. Enlarging is
//! bilinear, one level at a time, and the kernels allow for the blur that it adds.

use crate::bands::{self, BAND_COUNT};
use crate::kernel::Kernel;
use crate::units::PixelsPerDegree;

/// A Gaussian is stored at the coarsest level where its σ is still this many pixels.
const LEAST_SIGMA: f64 = 0.9;

/// Level 0 has at most four layers and the others two.
pub const MAX_LAYERS: usize = 4;

/// The variance that one bilinear doubling adds, in square pixels of the finer level.
const ENLARGING_VARIANCE: f64 = 0.75;

#[derive(Clone, Debug)]
pub struct Layer {
    /// Makes the layer's finer Gaussian from the level's base. None when it is the base.
    pub blur: Option<Kernel>,
    /// The band that it holds.
    pub band: usize,
    /// Whether it also holds all finer bands, which the pixels are too coarse to tell apart.
    pub holds_finer: bool,
}

impl Layer {
    /// The k of its finer and of its coarser Gaussian.
    pub fn between(&self) -> [usize; 2] {
        match self.band {
            BAND_COUNT => [BAND_COUNT, BAND_COUNT + 2],
            band => [if self.holds_finer { 0 } else { band }, band + 1],
        }
    }
    /// The bands in this layer, each with its share. Below its centre a band responds in
    /// proportion to the difference of its two variances, which doubles from band to band.
    pub fn shares(&self) -> impl Iterator<Item = (usize, f64)> {
        let (last, merged) = (self.band, self.holds_finer);
        let share = move |band: usize| (band.max(1) as f64 - last as f64 - 1.0).exp2();
        (if merged { 0 } else { last }..=last)
            .map(move |band| (band, if merged && last > 0 { share(band) } else { 1.0 }))
    }
}

#[derive(Clone, Debug)]
pub struct Level {
    /// Finest first.
    pub layers: Vec<Layer>,
    /// Makes the next level's base from this one's.
    pub reduce: Kernel,
}

/// One more level above `top`, whose one layer is the octave from G_12 to G_14. A typical observer sees all of
/// that, so it has no bands.
pub fn octave_above(top: usize, ppd: PixelsPerDegree) -> Level {
    let variance = (bands::sigma(BAND_COUNT as i32).at(ppd).0 / f64::from(1 << top)).powi(2);
    let layers = vec![Layer { blur: None, band: BAND_COUNT, holds_finer: false }];
    Level { layers, reduce: Kernel::reduce(3.0 * variance - ENLARGING_VARIANCE) }
}

/// The levels that hold layers, at least two. The base of the level after the last is G_12.
pub fn levels(ppd: PixelsPerDegree) -> Vec<Level> {
    let sigma = |k: i32| bands::sigma(k).at(ppd).0;
    let natural = |k: i32| (sigma(k) / LEAST_SIGMA).log2().floor().max(0.0) as usize;
    let coarsest = BAND_COUNT as i32;
    let top = (natural(coarsest - 1) + 1).max(2);

    // The k of each Gaussian, by level. Values below 1 only serve as bases, within band 0.
    let mut members = vec![Vec::new(); top + 1];
    members[top].push(coarsest);
    members[top - 1].push(coarsest - 1);
    for k in (i32::MIN..coarsest - 1).rev() {
        let level = natural(k);
        if level == 0 && (k < 1 || members[0].len() == MAX_LAYERS - 1) {
            break;
        }
        if k >= 1 || natural(k - 1) < level {
            members[level].insert(0, k);
        }
    }

    let variance = |k: i32, level: usize| (sigma(k) / f64::from(1 << level)).powi(2);
    let band = |k: i32| k.max(0) as usize;
    (0..top)
        .map(|level| {
            let next_base = members[level + 1][0];
            let (base_layer, base_variance, blurred) = match (level, &members[level][..]) {
                (1.., [base, rest @ ..]) => (band(*base), variance(*base, level), rest),
                (_, all) => (band(all.first().unwrap_or(&next_base) - 1), 0.0, all),
            };
            let mut layers = vec![Layer { blur: None, band: base_layer, holds_finer: level == 0 }];
            layers.extend(blurred.iter().map(|&k| Layer {
                blur: Some(Kernel::blur(variance(k, level) - base_variance)),
                band: band(k),
                holds_finer: false,
            }));
            let added = variance(next_base, level) - base_variance - ENLARGING_VARIANCE;
            Level { layers, reduce: Kernel::reduce(added) }
        })
        .collect()
}
