//! Comparing two pictures of one part of the screen.

use askance_model::changes::LEAST_STEP;
use askance_model::units::{Rect, Size};
use askance_scene::Bounds;
use askance_scene::interaction::Patch;
use image::{RgbaImage, imageops};

/// In pixels: the side of the cells in which movement is found, and how much of its surround a change is kept with.
const CELL: usize = 24;
const SURROUND: usize = 16;

fn size_of(image: &RgbaImage) -> Size {
    Size::new(image.width() as usize, image.height() as usize)
}

fn row(image: &RgbaImage, y: usize, Rect { left, right, .. }: Rect) -> &[u8] {
    &image.as_raw()[4 * y * image.width() as usize..][4 * left..4 * right]
}

/// The box round the pixels of a `part` that differ.
fn changed_in(first: &RgbaImage, second: &RgbaImage, part: Rect) -> Option<Rect> {
    let of_row = |y: usize| {
        let rows = Some([row(first, y, part), row(second, y, part)]).filter(|it| it[0] != it[1])?;
        let differs = |(from, to): (&u8, &u8)| from.abs_diff(*to) >= LEAST_STEP;
        let mut pairs = rows[0].iter().zip(rows[1]);
        let [start, last] = [pairs.clone().position(differs)?, pairs.rposition(differs)?];
        Some(Rect {
            left: part.left + start / 4,
            top: y,
            right: part.left + last / 4 + 1,
            bottom: y + 1,
        })
    };
    (part.top..part.bottom).filter_map(of_row).reduce(Rect::joined)
}

/// The box round all that differs between two pictures, in the part that both have.
pub fn changed(first: &RgbaImage, second: &RgbaImage) -> Option<Rect> {
    changed_in(first, second, Rect::of(size_of(first)).cut_to(Rect::of(size_of(second))))
}

/// Where two pictures of one state differ, with a margin. Each of the `movers` in which they do is there whole.
pub fn movement(first: &RgbaImage, second: &RgbaImage, movers: &[Bounds]) -> Vec<Bounds> {
    let Some(all @ Rect { left, top, right, bottom }) = changed(first, second) else {
        return Vec::new();
    };
    let corners =
        (top..bottom).step_by(CELL).flat_map(|y| (left..right).step_by(CELL).map(move |x| [x, y]));
    let cells =
        corners.map(|[left, top]| Rect { left, top, right: left + CELL, bottom: top + CELL });
    let moved = cells.filter_map(|cell| changed_in(first, second, cell.cut_to(all)));
    let mut boxes: Vec<_> = moved.map(|it| Bounds::from(it).grown(CELL as f64)).collect();
    let is_moving = |mover: &&Bounds| {
        let part = mover.common(all.into()).within(size_of(first));
        part.and_then(|part| changed_in(first, second, part)).is_some()
    };
    boxes.extend(movers.iter().filter(is_moving));
    boxes
}

/// Gives a picture the pixels of `other` within some boxes, so that the two do not differ there.
pub fn mask(image: &mut RgbaImage, other: &RgbaImage, boxes: &[Bounds]) {
    let (shared, width) =
        (Rect::of(size_of(image)).cut_to(Rect::of(size_of(other))), image.width());
    for part in boxes.iter().filter_map(|it| it.within(shared.size())) {
        for y in part.top..part.bottom {
            let own = &mut image.as_mut()[4 * y * width as usize..][4 * part.left..4 * part.right];
            own.copy_from_slice(row(other, y, part));
        }
    }
}

/// None if the part has no pixel of the picture.
pub fn cropped(image: &RgbaImage, part: Bounds) -> Option<RgbaImage> {
    let [left, top, width, height] =
        Bounds::from(part.within(size_of(image))?).rounded().map(|it| it as u32);
    Some(imageops::crop_imm(image, left, top, width, height).to_image())
}

/// All that differs between two pictures whose top left is at `corner` on the screen, with its surround. None if nothing does.
pub fn patch(without: &RgbaImage, with: &RgbaImage, corner: [usize; 2]) -> Option<Patch> {
    let shared = Rect::of(size_of(without)).cut_to(Rect::of(size_of(with)));
    let part = changed(without, with)?.grown(SURROUND, shared.size());
    let pixels =
        |image| (part.top..part.bottom).flat_map(|y| row(image, y, part)).copied().collect();
    Some(Patch {
        corner: [corner[0] + part.left, corner[1] + part.top],
        size: [part.size().width, part.size().height],
        without: pixels(without),
        with: pixels(with),
    })
}

/// The mean colour of a sample of a picture's pixels.
pub fn mean_colour(image: &RgbaImage) -> [u8; 3] {
    let sample = || image.as_raw().as_chunks::<4>().0.iter().step_by(7);
    [0, 1, 2].map(|at| {
        (sample().map(|it| usize::from(it[at])).sum::<usize>() / sample().count().max(1)) as u8
    })
}
