//! Adding a level's weighted layers to what is seen of the coarser levels, row by row.

use std::ops::Range;

use askance_model::plan::BandsPlan;
use askance_model::pyramid::MAX_LAYERS;
use askance_model::units::{Rect, Size};
use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::fade::FadeRows;
use crate::finish::View;
use crate::gain::{GainRows, Weighing, weigh};
use crate::lanes::LANES;
use crate::layers::{LayerRows, Layers, Splitting};
use crate::planes::Planes;
use crate::rows::{Cells, Columns, Quads, Ring, Row, Widened, enlarge, enlarged};

/// First channel of the RGB light seen so far, in the planes that a level hands to the next finer one.
pub const SEEN: usize = 0;
/// First channel of the four fading sums of [`weigh`], in the same planes.
pub const FADING: usize = 3;
/// Level 1 only: first channel of the RGB light with its colour faded, which is final away from the gaze.
pub const FADED: usize = 7;

/// All the rows that a tile streams through.
#[derive(Zeroable)]
pub struct Rows {
    pub layers: LayerRows,
    gains: [GainRows; MAX_LAYERS],
    pub next_seen: Ring<Widened>,
    /// The red, green and blue of the present row of cells.
    pub seen: [Quads; 3],
    /// The sums of [`weigh`], for that row and those beside it.
    pub fading: Ring<[Row; 4]>,
    pub fade: FadeRows,
}

/// What a tile of one level is made from.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    pub layers: Layers<'a>,
    pub plan: &'a BandsPlan,
    /// What is seen at the next level, and its first channel.
    pub next_seen: (&'a Planes, usize),
    /// The next level's fading sums, likewise.
    pub next_fading: Option<(&'a Planes, usize)>,
}

/// A tile that is being collapsed, from the top down.
pub struct Collapsing<'a> {
    view: &'a View<'a>,
    sources: Sources<'a>,
    splitting: Splitting<'a>,
    /// The cells to make, counted from the tile's corner.
    needed: Rect,
}

impl<'a> Collapsing<'a> {
    /// Of a `tile`, at least the `needed` part is made, which must not be empty. Both are in pixels of its own level.
    #[inline(always)]
    pub fn new<S: Simd>(
        simd: S,
        view: &'a View<'a>,
        sources: Sources<'a>,
        [tile, needed]: [Rect; 2],
    ) -> Self {
        let cells = tile.at_level(1);
        let needed =
            needed.at_level(1).in_blocks(Size::new(LANES, 1), Size::new(cells.right, cells.bottom));
        let splitting = Splitting::seen(simd, sources.layers, &view.eye, [cells, needed]);
        Self { view, sources, splitting, needed: needed.relative_to([cells.left, cells.top]) }
    }

    pub fn tile(&self) -> Cells {
        self.splitting.tile
    }

    pub fn rows(&self) -> Range<isize> {
        self.needed.top as isize..self.needed.bottom as isize
    }

    pub fn columns(&self) -> Columns {
        Columns::within(self.needed)
    }
}

/// Makes row `y` of cells, in `rows.seen`. Its [`rows`](Collapsing::rows) must come in turn.
#[simd]
pub fn collapse<S: Simd>(simd: S, job: &mut Collapsing, y: isize, rows: &mut Rows) {
    let Collapsing { view, sources, ref mut splitting, needed } = *job;
    let (tile, columns) = (splitting.tile, Columns::within(needed));
    for y in tile.new_round(y, y == needed.top as isize) {
        if let Some(sums) = sources.next_fading {
            tile.read(simd, sums, y, &mut rows.fading[y]);
        }
        splitting.advance(simd, y, &mut rows.layers);
        for (index, layer, part) in splitting.near(y, 1) {
            let job = Weighing { plan: sources.plan, layer, sight: &view.sight, tile, part };
            let pooled = &rows.layers.pooled[index];
            weigh(simd, &job, y, pooled, &mut rows.gains[index], &mut rows.fading[y]);
        }
        rows.fading[y].iter_mut().for_each(|sums| tile.repeat_edges(sums));
        tile.read_widened(simd, sources.next_seen, (columns, y), &mut rows.next_seen[y]);
    }
    enlarge(simd, tile.round(&rows.next_seen, y), columns, &mut rows.seen);
    for (index, _, part) in splitting.near(y, 0) {
        let gains = tile.round(&rows.gains[index].gain, y);
        add(simd, Columns::within(part), gains, &rows.layers.light[index][y], &mut rows.seen);
    }
}

#[inline(always)]
fn add<S: Simd>(
    simd: S,
    columns: Columns,
    gains: [&Row; 3],
    layer: &[Quads; 3],
    seen: &mut [Quads; 3],
) {
    for x in columns.each() {
        let gains = enlarged(simd, gains, x);
        for channel in 0..3 {
            for part in 0..4 {
                let (layer, seen) = (&layer[channel][part], &mut seen[channel][part]);
                seen.set(x, layer.get(simd, x).mul_add(gains[part], seen.get(simd, x)));
            }
        }
    }
}
