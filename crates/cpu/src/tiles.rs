//! Sharing a picture among threads, tile by tile.

use std::mem::take;

use askance_model::plan::WINDOW_BLOCK;
use askance_model::units::{Rect, Size};
use rayon::prelude::*;

/// With its margins, a tile's working rows fit a core's level-2 cache.
pub const TILE: Size = WINDOW_BLOCK;
pub const HALF_TILE: Size = Size { width: TILE.width / 2, height: TILE.height / 2 };

/// A tile, and its part of each line of the output. The last tile of a row also has any padding.
pub struct Tile<'a, 'b, T> {
    pub rect: Rect,
    pub lines: &'a mut [&'b mut [T]],
}

/// How an output lies in memory. Its first line is the top of the area that is filled.
#[derive(Clone, Copy)]
pub struct Lines {
    /// In items.
    pub length: usize,
    pub items_per_pixel: usize,
    /// The column of pixels at which each line starts.
    pub left: usize,
    /// How many lines each row of pixels has.
    pub per_row: usize,
}

/// Runs `work` on every `tile`-sized part of `output`, which is a picture of `size` with an item for each pixel.
pub fn for_each<T: Send>(output: &mut [T], size: Size, tile: Size, work: impl Fn(Tile<T>) + Sync) {
    let lines =
        Lines { length: output.len() / size.height, items_per_pixel: 1, left: 0, per_row: 1 };
    for_area::<T, { TILE.height }>(output, lines, Rect::of(size), tile, &work);
}

/// The same for the bytes of an `area`, which starts at a tile's corner.
pub fn for_output(output: &mut [u8], area: Rect, work: impl Fn(Tile<u8>) + Sync) {
    let Size { width, height } = area.size();
    let length = output.len() / height;
    let lines = Lines { length, items_per_pixel: length / width, left: area.left, per_row: 1 };
    for_area::<u8, { TILE.height }>(output, lines, area, TILE, &work);
}

/// The same for any layout in which a tile has at most `MOST_LINES`.
pub fn for_area<T: Send, const MOST_LINES: usize>(
    output: &mut [T],
    layout: Lines,
    area: Rect,
    tile: Size,
    work: &(dyn Fn(Tile<T>) + Sync),
) {
    let strips = output.par_chunks_mut(layout.length * layout.per_row * tile.height);
    strips.with_max_len(1).enumerate().for_each(|(number, strip)| {
        let (top, count) = (area.top + number * tile.height, strip.len() / layout.length);
        let mut lines: [&mut [T]; MOST_LINES] = std::array::from_fn(|_| Default::default());
        // The last tile takes in any padding.
        let [start, end] = [area.left, area.right.next_multiple_of(tile.width)]
            .map(|x| ((x - layout.left) * layout.items_per_pixel).min(layout.length));
        for (line, whole) in lines.iter_mut().zip(strip.chunks_exact_mut(layout.length)) {
            *line = &mut whole[start..end];
        }
        let rect = Rect { top, bottom: top + count / layout.per_row, ..area };
        let strip = Tile { rect, lines: &mut lines[..count] };
        halves::<T, MOST_LINES>(strip, tile.width, layout.items_per_pixel, work);
    });
}

/// Halves a strip until its parts are at most `width` pixels wide.
fn halves<T: Send, const MOST_LINES: usize>(
    Tile { rect, lines }: Tile<T>,
    width: usize,
    items_per_pixel: usize,
    work: &(dyn Fn(Tile<T>) + Sync),
) {
    let cut = rect.size().width.div_ceil(width) / 2 * width;
    if cut == 0 {
        return work(Tile { rect, lines });
    }
    let mut rests: [&mut [T]; MOST_LINES] = std::array::from_fn(|_| Default::default());
    for (line, rest) in lines.iter_mut().zip(&mut rests) {
        (*line, *rest) = take(line).split_at_mut(cut * items_per_pixel);
    }
    let (middle, count) = (rect.left + cut, lines.len());
    let left = Tile { rect: Rect { right: middle, ..rect }, lines };
    let right = Tile { rect: Rect { left: middle, ..rect }, lines: &mut rests[..count] };
    rayon::join(
        || halves::<T, MOST_LINES>(left, width, items_per_pixel, work),
        || halves::<T, MOST_LINES>(right, width, items_per_pixel, work),
    );
}

pub fn rect(size: Size, tile: Size, column: usize, row: usize) -> Rect {
    let (left, top) = (column * tile.width, row * tile.height);
    let (right, bottom) =
        ((left + tile.width).min(size.width), (top + tile.height).min(size.height));
    Rect { left, top, right, bottom }
}
