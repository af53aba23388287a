//! The picture, with each mark's share of its twin mixed in.

use askance_model::frame::Frame;
use askance_model::units::Rect;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::lanes::{load, mix};
use crate::marks::Marks;
use crate::patch::{Full, decode, rows};
use crate::planes::{Planes, PlanesTile};
use crate::srgb;
use crate::tiles::HALF_TILE;

#[derive(Clone, Copy)]
pub struct Choice<'a> {
    pub marks: &'a Marks,
    /// For each cell's mark, the share of it that is shown as its twin.
    pub jumbled: &'a [f32],
    pub picture: Frame<'a>,
    /// In the picture's layout. It is the picture wherever no mark has a claim.
    pub twin: &'a [u8],
}

impl Choice<'_> {
    /// A tile of level 1.
    pub fn mix_halved(&self, [own, twin]: [&Planes; 2], tile: Rect, output: PlanesTile) {
        let (level, mut shares) = (self.marks.plan.level, [0.0; HALF_TILE.width]);
        output.each_row(|y, channel, row| {
            if channel == 0 {
                for (share, x) in shares.iter_mut().zip(tile.left..tile.right) {
                    let owner = self.marks.owner(x >> level, y >> level);
                    *share = owner.map_or(0.0, |cell| self.jumbled[cell]);
                }
            }
            let [own, twin] = [own, twin].map(|base| &base.row(y, channel)[tile.left..tile.right]);
            for ((mixed, share), (own, twin)) in
                row.iter_mut().zip(&shares).zip(own.iter().zip(twin))
            {
                *mixed = own + share * (twin - own);
            }
        });
    }
}

/// As [`decode`], for level 0. Most marks are wholly jumbled, so this starts from the twin.
#[simd]
pub fn decode_chosen<S: Simd>(
    simd: S,
    Choice { marks, jumbled, picture, twin }: &Choice,
    tile: Rect,
    margin: usize,
    rgb: &mut [Box<Full>],
) {
    decode(simd, &Frame { bytes: twin, ..*picture }, tile, margin, rgb);
    let (shift, size) = (marks.plan.level + 1, picture.size);
    let cut = |start: usize, offset: isize, side: usize| {
        start.saturating_add_signed(offset).min(side - 1)
    };

    // The share of the picture itself, along one row of claims.
    let (mut clear, mut row_of_claims) = ([0.0; Full::STRIDE], None);
    for y in rows(tile.size().height, margin) {
        let source_y = cut(tile.top, y, size.height);
        if row_of_claims.replace(source_y >> shift) != Some(source_y >> shift) {
            for (pair, x) in clear.chunks_exact_mut(2).zip((-(Full::MARGIN as isize)..).step_by(2))
            {
                let owner = marks.owner(cut(tile.left, x, size.width) >> shift, source_y >> shift);
                pair.fill(owner.map_or(0.0, |cell| 1.0 - jumbled[cell]));
            }
        }
        for x in Full::columns(tile.size().width) {
            let (share, index) =
                (load(simd, &clear, (x + Full::MARGIN as isize) as usize), Full::at(x, y));
            if share.simd_gt(0.0).any_true() {
                let own = srgb::read(simd, picture, picture.row(source_y), tile.left as isize + x);
                for channel in 0..3 {
                    let twin = rgb[channel].get(simd, index);
                    rgb[channel].set(index, mix(twin, own[channel], share));
                }
            }
        }
    }
}
