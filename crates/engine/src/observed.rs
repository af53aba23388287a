//! The pixels that reach an observer: in their colours, through their magnifier, and with what they have lost filled in.

use askance_cpu::{Change, Cpu, Filling, move_rows, recolour};
use askance_model::frame::Frame;
use askance_model::geometry::Eye;
use askance_model::observer::Sight;
use askance_model::observer::magnifier::MagnifiedView;
use askance_model::units::{PixelsPerDegree, Rect, Size};
use rayon::prelude::*;

use crate::magnified::enlarge;
use crate::picture::BATCH;
use crate::scrolling::rows_moved;
use crate::{Picture, Sample, Settings};

pub struct Observed<S: Sample> {
    size: Size,
    /// Opaque RGBA.
    pixels: Vec<[S; 4]>,
    /// Whether no picture has been taken yet.
    is_blank: bool,
    /// For an observer with a magnifier.
    magnified: Option<Magnified<S>>,
    /// For an observer with a total loss.
    filled: Option<Filled<S>>,
}

struct Magnified<S: Sample> {
    pixels: Vec<[S; 4]>,
    /// The part of the picture that `pixels` show.
    view: Option<MagnifiedView>,
}

struct Filled<S: Sample> {
    filling: Filling,
    pixels: Vec<[S; 4]>,
    /// The fovea's place for which `pixels` were made.
    gaze: Option<[f64; 2]>,
}

fn frame<S: Sample>(size: Size, pixels: &[[S; 4]]) -> Frame<'_> {
    Frame { size, depth: S::DEPTH, bytes: bytemuck::cast_slice(pixels) }
}

impl<S: Sample> Observed<S> {
    /// How many copies of the picture it holds.
    pub fn copies(settings: &Settings) -> usize {
        1 + usize::from(settings.observer.magnification().is_some())
            + usize::from(settings.observer.field().has_total_loss())
    }

    pub fn new(size: Size, settings: &Settings) -> Self {
        let blank = || bytemuck::zeroed_vec(size.area());
        let magnified =
            settings.observer.magnification().map(|_| Magnified { pixels: blank(), view: None });
        let field = settings.observer.field();
        let filled = field.has_total_loss().then(|| {
            let filling = Filling::new(field, PixelsPerDegree(settings.viewing.ppd()), size);
            Filled { filling, pixels: blank(), gaze: None }
        });
        Self { size, pixels: blank(), is_blank: true, magnified, filled }
    }

    /// `picture` must have its size. Gives how it differs from the last, which with `may_move` can be by a scroll.
    pub fn take(&mut self, picture: &Picture<S>, settings: &Settings, may_move: bool) -> Change {
        let (width, recolouring, cpu) =
            (self.size.width, settings.observer.recolouring(), Cpu::detect());
        let read = |first: usize, pixels: &mut [[S; 4]]| {
            picture.flatten(settings.background, first, pixels);
            if let Some(recolouring) = &recolouring {
                recolour(cpu, recolouring, S::DEPTH, bytemuck::cast_slice_mut(pixels));
            }
        };
        let may_move = may_move && !self.is_blank && !self.follows_gaze();
        let moved = if may_move { rows_moved(&self.pixels, self.size, read) } else { 0 };
        move_rows(&mut self.pixels, width, moved);
        let (rows, may_be_held) = (BATCH.div_ceil(width), recolouring.is_none() && !self.is_blank);
        let take_batch = |new: &mut Vec<[S; 4]>, (batch, held): (usize, &mut [[S; 4]])| {
            if may_be_held && picture.has(batch * rows * width, held) {
                return Change::default();
            }
            new.resize(held.len(), [S::zeroed(); 4]);
            read(batch * rows * width, new);
            let pairs = held.chunks_mut(width).zip(new.chunks(width)).zip(batch * rows..);
            let take_row = |((held, new), y): ((&mut [_], &[_]), _)| {
                let [old_bytes, new_bytes] = [&*held, new].map(bytemuck::cast_slice::<_, u8>);
                let changed = Rect::of_difference(old_bytes, new_bytes, size_of::<[S; 4]>(), y);
                held[changed.left..changed.right]
                    .copy_from_slice(&new[changed.left..changed.right]);
                changed
            };
            Change::default().with(pairs.map(take_row).fold(Rect::default(), Rect::joined))
        };
        let batches = self.pixels.par_chunks_mut(rows * width).enumerate();
        let mut change =
            batches.map_init(Vec::new, take_batch).reduce(Change::default, Change::and);
        (change.moved, self.is_blank) = (moved, false);
        let whole = Rect::of(self.size);
        let change = change.with(match moved {
            1.. => Rect { bottom: moved as usize, ..whole },
            _ => Rect { top: whole.bottom - moved.unsigned_abs(), ..whole },
        });
        match &mut self.magnified {
            _ if change == Change::default() => {}
            Some(magnified) => magnified.view = None,
            None => self.refill(change),
        }
        change
    }

    /// What the screen shows.
    fn on_screen(&self) -> &[[S; 4]] {
        self.magnified.as_ref().map_or(&self.pixels, |magnified| &magnified.pixels)
    }

    /// To be called whenever the screen has changed.
    fn refill(&mut self, change: Change) {
        if let Some(mut filled) = self.filled.take() {
            filled.filling.take(frame(self.size, self.on_screen()), change);
            self.filled = Some(Filled { gaze: None, ..filled });
        }
    }

    /// Whether there is no [`frame`](Self::frame) until an eye has [`turn`](Self::turn)ed to it.
    pub fn follows_gaze(&self) -> bool {
        self.filled.is_some() || self.magnified.is_some()
    }

    /// Makes the pixels for an `eye`, which is on the screen, and gives how they change. Any magnifier moves to `gaze`, which
    /// is in the picture's pixels.
    pub fn turn(&mut self, gaze: [f64; 2], eye: &Eye, settings: &Settings) -> Change {
        let (view, mut change) =
            (settings.observer.magnifier(self.size).map(|it| it.view(gaze)), Change::default());
        if let (Some(magnified), Some(view)) = (&mut self.magnified, view)
            && magnified.view.replace(view) != Some(view)
        {
            enlarge(&self.pixels, self.size, view, &mut magnified.pixels);
            change = Change::whole(self.size);
            self.refill(change);
        }
        if let Some(mut filled) = self.filled.take_if(|it| it.gaze != Some(eye.gaze)) {
            let (screen, output) =
                (frame(self.size, self.on_screen()), bytemuck::cast_slice_mut(&mut filled.pixels));
            change = filled.filling.fill(Cpu::detect(), screen, eye, output);
            self.filled = Some(Filled { gaze: Some(eye.gaze), ..filled });
        }
        change
    }

    /// With nothing filled in, and so the same for every gaze unless there is a magnifier.
    pub fn unfilled(&self) -> Frame<'_> {
        frame(self.size, self.on_screen())
    }

    pub fn frame(&self) -> Frame<'_> {
        frame(self.size, self.filled.as_ref().map_or(self.on_screen(), |filled| &filled.pixels))
    }
}
