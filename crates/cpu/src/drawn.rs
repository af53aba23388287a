//! What the output at hand was drawn from. A change reaches far through the coarse levels, but mostly too faintly to
//! show, so under a still gaze only the places where those have moved on are drawn again.

use askance_model::units::{Rect, Size};

use crate::planes::Planes;
use crate::surround::Surround;

/// In light or in contrast. An output may lag by twice this, which is under an 8-bit step even at black.
const UNSEEN: f32 = 1e-4;
/// The same for the surround, whose purity is a ratio of small numbers.
const UNSEEN_IN_SURROUND: f32 = 1e-6;

/// Pixels of a level that the finer ones read round their own: one for each enlarging, halving as they go.
const READ_MARGIN: usize = 2;

#[derive(Default)]
pub struct Drawn {
    /// What the watched level handed on. It is copied only when a change first needs it, and until then empty.
    handed: Vec<f32>,
    /// The surround's range and its means.
    surround: [Vec<[f32; 4]>; 2],
}

impl Drawn {
    /// After all of the output has been drawn.
    pub fn start(&mut self, surround: Option<&Surround>) {
        self.handed.clear();
        if let Some(surround) = surround {
            self.surround[0].clone_from(&surround.range.values);
            self.surround[1].clone_from(&surround.means.values);
        }
    }

    /// Before the watched level is made again.
    pub fn keep(&mut self, handed: &Planes) {
        if self.handed.is_empty() {
            self.handed.extend_from_slice(&handed.values);
        }
    }

    /// The part of the picture that must be drawn again for the first `channels` that `level` has `handed` on.
    pub fn behind(&mut self, handed: &Planes, level: usize, channels: usize) -> Rect {
        let width = handed.size.width;
        let rows = self.handed.chunks_mut(width).zip(handed.values.chunks(width)).enumerate();
        let moved =
            rows.filter(|(row, _)| row % handed.channels < channels).map(|(row, (old, new))| {
                catch_up(old.iter_mut().zip(new).enumerate(), row / handed.channels, UNSEEN)
            });
        readers(moved, level, handed.size)
    }

    /// The same for the surround.
    pub fn behind_surround(&mut self, surround: &Surround) -> Rect {
        let mut behind = Rect::default();
        // Fading reads all of the range, and the last two means.
        for (old, (new, first)) in
            self.surround.iter_mut().zip([(&surround.range, 0), (&surround.means, 2)])
        {
            let moved = old.chunks_mut(new.stride).enumerate().map(|(y, old)| {
                let texels = old.iter_mut().zip(new.row(y)).enumerate();
                let values = texels.flat_map(|(x, (old, new))| {
                    old.iter_mut().zip(new).skip(first).map(move |pair| (x, pair))
                });
                catch_up(values, y, UNSEEN_IN_SURROUND)
            });
            behind = behind.joined(readers(moved, surround.top, new.size));
        }
        behind
    }
}

/// Takes each new value of row `y` that is more than `unseen` from the old, and gives the part that they span. The
/// others keep their old values, so that many small steps add up.
fn catch_up<'a>(
    values: impl Iterator<Item = (usize, (&'a mut f32, &'a f32))>,
    y: usize,
    unseen: f32,
) -> Rect {
    let mut moved = Rect::default();
    for (x, (old, &new)) in values.filter(|(_, (old, new))| (**old - **new).abs() > unseen) {
        *old = new;
        moved = moved.joined(Rect { left: x, top: y, right: x + 1, bottom: y + 1 });
    }
    moved
}

/// The pixels of the picture that read any `parts` of a level of `size`.
fn readers(parts: impl Iterator<Item = Rect>, level: usize, size: Size) -> Rect {
    parts.fold(Rect::default(), Rect::joined).grown(READ_MARGIN, size).enlarged(level)
}
