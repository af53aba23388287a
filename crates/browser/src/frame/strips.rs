//! Decoding a PNG as Chromium encodes it, in about the time that inflating it takes.
//!
//! One thread inflates strips of rows, with zlib-rs, which on pages is twice as fast as the `png`
//! crate's inflater. Another turns them into pixels meanwhile.

use std::sync::mpsc::{self, Receiver, Sender};

use zlib_rs::{Inflate, InflateFlush};

use super::add_alpha;

/// Together the strips fit a level-2 cache.
const STRIP_BYTES: usize = 256 << 10;
const STRIPS: usize = 4;

/// Pixels that are passed over together if they are the same as those above.
const RUN: usize = 16;

const SIGNATURE_BYTES: usize = 8;
const CHECKSUM_BYTES: usize = 4;
const ZLIB_HEADER_BYTES: usize = 2;
/// Deflate's largest window, as a power of two.
const WINDOW_BITS: u8 = 15;

/// PNG's filters: a row holds its samples, or their differences from the row above.
const NONE: u8 = 0;
const UP: u8 = 2;

/// `png` is 8-bit RGB and not interlaced, and `rgba` has its size.
/// None if it is damaged, or has a filter that Chromium does not use.
pub fn decode(png: &[u8], width: usize, rgba: &mut [u8]) -> Option<()> {
    let (data, height) = (image_data(png)?, rgba.len() / (4 * width));
    let ((full, to_unfilter), (spent, to_fill)) = (mpsc::channel(), mpsc::channel());
    for _ in 0..STRIPS {
        spent.send(Vec::new()).ok()?;
    }
    // Whichever side gives up drops its channels, which stops the other.
    std::thread::scope(|scope| {
        let unfiltering = std::thread::Builder::new()
            .spawn_scoped(scope, move || unfilter(to_unfilter, spent, width, rgba))
            .ok()?;
        let inflated =
            inflate(data.get(ZLIB_HEADER_BYTES..)?, 1 + 3 * width, height, to_fill, full);
        unfiltering.join().ok()?.and(inflated)
    })
}

/// The zlib stream, joined from its chunks.
fn image_data(png: &[u8]) -> Option<Vec<u8>> {
    let (mut data, mut rest) = (Vec::with_capacity(png.len()), png.get(SIGNATURE_BYTES..)?);
    while let Some((&length, chunk)) = rest.split_first_chunk() {
        let (kind, chunk) = chunk.split_first_chunk()?;
        let (contents, after) = chunk.split_at_checked(u32::from_be_bytes(length) as usize)?;
        if kind == b"IDAT" {
            data.extend_from_slice(contents);
        }
        rest = after.get(CHECKSUM_BYTES..)?;
    }
    Some(data)
}

fn inflate(
    deflated: &[u8],
    row_bytes: usize,
    height: usize,
    to_fill: Receiver<Vec<u8>>,
    full: Sender<Vec<u8>>,
) -> Option<()> {
    let (mut inflater, rows) = (Inflate::new(false, WINDOW_BITS), STRIP_BYTES.div_ceil(row_bytes));
    for top in (0..height).step_by(rows) {
        let mut strip = to_fill.recv().ok()?;
        strip.resize(rows.min(height - top) * row_bytes, 0);
        let (rest, before) = (deflated.get(inflater.total_in() as usize..)?, inflater.total_out());
        inflater.decompress(rest, &mut strip, InflateFlush::NoFlush).ok()?;
        if inflater.total_out() - before < strip.len() as u64 {
            return None;
        }
        full.send(strip).ok()?;
    }
    Some(())
}

fn unfilter(
    strips: Receiver<Vec<u8>>,
    spent: Sender<Vec<u8>>,
    width: usize,
    rgba: &mut [u8],
) -> Option<()> {
    // The last row, without and with alpha.
    let (mut narrow, mut wide) = (vec![0; 3 * width], [0, 0, 0, 255].repeat(width));
    let mut rows = rgba.chunks_exact_mut(4 * width);
    for strip in strips {
        for filtered in strip.chunks_exact(1 + 3 * width) {
            match filtered.split_first()? {
                (&UP, differences) => add_differences(differences, &mut narrow, &mut wide),
                (&NONE, samples) => {
                    narrow.copy_from_slice(samples);
                    add_alpha(samples, &mut wide);
                }
                _ => return None,
            }
            rows.next()?.copy_from_slice(&wide);
        }
        // After the last strip nobody takes them back.
        let _ = spent.send(strip);
    }
    Some(())
}

/// Most of a page's pixels are the same as those above, and need not be widened again.
fn add_differences(differences: &[u8], narrow: &mut [u8], wide: &mut [u8]) {
    for (sample, difference) in narrow.iter_mut().zip(differences) {
        *sample = sample.wrapping_add(*difference);
    }
    let (narrow, last_narrow) = narrow.as_chunks::<{ 3 * RUN }>();
    let (wide, last_wide) = wide.as_chunks_mut::<{ 4 * RUN }>();
    let runs = differences.as_chunks::<{ 3 * RUN }>().0;
    for ((differences, narrow), wide) in runs.iter().zip(narrow).zip(wide) {
        let words = differences.as_chunks().0;
        if words.iter().fold(0, |any, &word| any | u128::from_ne_bytes(word)) != 0 {
            add_alpha(narrow, wide);
        }
    }
    add_alpha(last_narrow, last_wide);
}
