//! Level 0 of the modes with bands, which makes the output.

use askance_model::units::Rect;
use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::collapse::{Collapsing, FADED, Rows, Sources, collapse};
use crate::fade::{Fading, fade};
use crate::fine::Fine;
use crate::finish::{View, finish_cells, finish_seen};
use crate::patch::Scratch;
use crate::rows::{Columns, Ring, Widened};
use crate::surround::Surround;
use crate::synthesis::{Synthesis, store_detail, synthesise};
use crate::tiles::{self, TILE, Tile};

pub struct Finest<'a> {
    pub view: &'a View<'a>,
    pub sources: Sources<'a>,
    pub surround: Option<&'a Surround>,
    pub fine: &'a Fine<'a>,
}

impl Finest<'_> {
    pub fn finish(&self, output: &mut [u8]) {
        tiles::for_output(output, self.view.area, |tile| {
            if tile.rect.overlaps(self.view.region) && (self.view.wanted)(tile.rect) {
                Scratch::with(|Scratch { rows, .. }| {
                    if self.fine.holds(tile.rect) {
                        dispatch!(self.view.simd, simd => finish_tile(simd, self, rows, tile));
                    } else {
                        dispatch!(self.view.simd, simd => enlarge_tile(simd, self, &mut rows.next_seen, tile));
                    }
                });
            }
        });
    }

    /// Synthesis comes before colour fades, so it starts from what is seen unfaded.
    pub fn synthesise(&self, synthesis: &mut Synthesis, output: &mut [u8]) {
        let (view, on_long_edge) = (self.view, &synthesis.on_long_edge);
        let (texels, size) = synthesis.detail.level_mut(0);
        tiles::for_each(texels, size, TILE, |tile| {
            Scratch::with(|scratch| {
                dispatch!(view.simd, simd => see_tile(simd, self, tile.rect, scratch));
                dispatch!(view.simd, simd => store_detail(simd, view, on_long_edge, tile, scratch));
            });
        });
        view.laps.end("detail");
        let job = (&*synthesis, self.sources.plan.loss_map.as_deref());
        tiles::for_output(output, view.area, |tile| {
            if (view.wanted)(tile.rect) {
                Scratch::with(|scratch| {
                    dispatch!(view.simd, simd => synthesise(simd, job, view, tile.rect, scratch));
                    dispatch!(view.simd, simd => finish_patches(simd, self, scratch, tile));
                });
            }
        });
    }
}

#[simd]
fn finish_tile<S: Simd>(simd: S, finest: &Finest, rows: &mut Rows, mut tile: Tile<u8>) {
    let needed = tile.rect.cut_to(finest.view.region);
    let mut job = Collapsing::new(simd, finest.view, finest.sources, [tile.rect, needed]);
    let mut fading = finest.surround.map(|it| Fading::new(it, job.tile()));
    for y in job.rows() {
        collapse(simd, &mut job, y, rows);
        if let Some(fading) = &mut fading {
            fade(simd, fading, (job.columns(), y), &rows.fading, &mut rows.seen, &mut rows.fade);
        }
        finish_seen(simd, finest.view, &rows.seen, y, &mut tile);
    }
}

/// For a tile that is finished at level 1.
#[simd]
fn enlarge_tile<S: Simd>(simd: S, finest: &Finest, rows: &mut Ring<Widened>, mut tile: Tile<u8>) {
    let (cells, faded) =
        (finest.sources.layers.cells(tile.rect.at_level(1)), (finest.sources.next_seen.0, FADED));
    for y in cells.rows() {
        for y in cells.new_round(y, y == 0) {
            cells.read_widened(simd, faded, (Columns::of(cells.width()), y), &mut rows[y]);
        }
        let near = cells.round(rows, y);
        finish_cells(
            simd,
            finest.view,
            y,
            &mut tile,
            #[inline(always)]
            |channel, part, x| {
                let [own, other] =
                    [&near[1][channel][part % 2], &near[part & 2][channel][part % 2]];
                own.get(simd, x).mul_add(3.0, other.get(simd, x))
            },
        );
    }
}

/// Leaves what is seen of a tile in `scratch.seen`, unfaded.
#[simd]
fn see_tile<S: Simd>(
    simd: S,
    finest: &Finest,
    tile: Rect,
    Scratch { rows, seen, .. }: &mut Scratch,
) {
    let mut sources = finest.sources;
    if !finest.fine.holds(tile) {
        (sources.layers.layers, sources.next_fading) = (&[], None);
    }
    let mut job = Collapsing::new(simd, finest.view, sources, [tile; 2]);
    for y in job.tile().rows() {
        collapse(simd, &mut job, y, rows);
        for (patch, quads) in seen.iter_mut().zip(&rows.seen) {
            patch.join(simd, quads, job.tile().width(), y);
        }
    }
}

/// Fades the colour of the tile in `scratch.seen` by the sums of level 1, and finishes it.
#[simd]
fn finish_patches<S: Simd>(simd: S, finest: &Finest, scratch: &mut Scratch, mut tile: Tile<u8>) {
    let Scratch { rows, seen, .. } = scratch;
    let cells = finest.sources.layers.cells(tile.rect.at_level(1));
    let mut fading =
        finest.surround.map(|it| Fading::new(it, cells)).zip(finest.sources.next_fading);
    for y in cells.rows() {
        for (patch, quads) in seen.iter().zip(&mut rows.seen) {
            patch.part(simd, quads, cells.width(), y);
        }
        if let Some((fading, sums)) = &mut fading {
            for y in cells.new_round(y, y == 0) {
                cells.read(simd, *sums, y, &mut rows.fading[y]);
            }
            fade(
                simd,
                fading,
                (Columns::of(cells.width()), y),
                &rows.fading,
                &mut rows.seen,
                &mut rows.fade,
            );
        }
        finish_seen(simd, finest.view, &rows.seen, y, &mut tile);
    }
}
