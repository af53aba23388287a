//! The picture, with each mark's share of its twin mixed in.

use askance_model::frame::Frame;
use askance_model::units::Rect;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::marks::Marks;
use crate::planes::{Planes, PlanesTile};
use crate::prefetch::{AHEAD, prefetch};
use crate::tiles::HALF_TILE;

/// The channel of level 1, after its red, green and blue, with the share of each place's mark that is shown as it is.
/// That is zero where there is no mark.
pub const CLEAR: usize = 3;

/// Level 0, which is not stored, but mixed as it is read.
#[derive(Clone, Copy)]
pub struct Choice<'a> {
    pub picture: Frame<'a>,
    /// It is the picture wherever no mark has a claim.
    pub twin: Frame<'a>,
    /// Level 1, for its [`CLEAR`] channel.
    pub halved: &'a Planes,
}

/// Makes a tile of level 1. `jumbled` has the share of each cell's mark that is shown as its twin.
#[simd]
pub fn mix_halved<S: Simd>(
    simd: S,
    (marks, jumbled): (&Marks, &[f32]),
    [own, twin]: [&Planes; 2],
    tile: Rect,
    mut output: PlanesTile,
) {
    let (level, mut shares) = (marks.plan.level, [0.0; HALF_TILE.width]);
    let is_claimed = marks.claim_any(tile.doubled());
    for (row, y) in (tile.top..tile.bottom).enumerate() {
        let (owners, clear) = (marks.owners(y >> level), output.line(row, CLEAR));
        if !is_claimed {
            clear.fill(0.0);
            for channel in 0..3 {
                output
                    .line(row, channel)
                    .copy_from_slice(&own.row(y, channel)[tile.left..tile.right]);
            }
            continue;
        }
        for ((share, clear), x) in shares.iter_mut().zip(clear).zip(tile.left..tile.right) {
            // Marks are too narrow for a branch to be predicted.
            let (is_owned, cell) = owners(x >> level);
            *share = f32::from(is_owned) * jumbled[cell];
            *clear = f32::from(is_owned) - *share;
        }
        for channel in 0..3 {
            for base in [own, twin] {
                let coming = base.row((y + AHEAD).min(base.size.height - 1), channel);
                prefetch(simd, &coming[tile.left..], HALF_TILE.width);
            }
            let (own, twin) =
                (&own.row(y, channel)[tile.left..], &twin.row(y, channel)[tile.left..]);
            for ((mixed, share), (own, twin)) in
                output.line(row, channel).iter_mut().zip(&shares).zip(own.iter().zip(twin))
            {
                *mixed = own + share * (twin - own);
            }
        }
    }
}
