//! The pixels that reach an observer: in their colours, and with what they have lost filled in.

use askance_cpu::{Cpu, Filling, recolour};
use askance_model::frame::Frame;
use askance_model::geometry::Eye;
use askance_model::units::{PixelsPerDegree, Size};

use crate::{Picture, Sample, Settings};

pub struct Observed<S: Sample> {
    size: Size,
    /// Opaque RGBA.
    pixels: Vec<[S; 4]>,
    /// For an observer with a total loss.
    filled: Option<Filled<S>>,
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
        1 + usize::from(settings.observer.field().has_total_loss())
    }

    pub fn new(size: Size) -> Self {
        Self { size, pixels: bytemuck::zeroed_vec(size.area()), filled: None }
    }

    /// `picture` must have its size.
    pub fn take(&mut self, picture: &Picture<S>, settings: &Settings) {
        picture.flatten(settings.background, &mut self.pixels);
        if let Some(recolouring) = settings.observer.recolouring() {
            recolour(
                Cpu::detect(),
                &recolouring,
                S::DEPTH,
                bytemuck::cast_slice_mut(&mut self.pixels),
            );
        }
        let field = settings.observer.field();
        if field.has_total_loss() {
            let ppd = PixelsPerDegree(settings.viewing.ppd());
            let filling = Filling::new(field, ppd, frame(self.size, &self.pixels));
            let pixels = self
                .filled
                .take()
                .map_or_else(|| bytemuck::zeroed_vec(self.size.area()), |old| old.pixels);
            self.filled = Some(Filled { filling, pixels, gaze: None });
        }
    }

    /// Whether there is no [`frame`](Self::frame) until an eye has [`turn`](Self::turn)ed to it.
    pub fn follows_gaze(&self) -> bool {
        self.filled.is_some()
    }

    /// Says whether the pixels have changed.
    pub fn turn(&mut self, eye: &Eye) -> bool {
        let Some(filled) = self.filled.as_mut().filter(|it| it.gaze != Some(eye.gaze)) else {
            return false;
        };
        filled.filling.fill(
            frame(self.size, &self.pixels),
            eye,
            bytemuck::cast_slice_mut(&mut filled.pixels),
        );
        filled.gaze = Some(eye.gaze);
        true
    }

    pub fn frame(&self) -> Frame<'_> {
        frame(self.size, self.filled.as_ref().map_or(&self.pixels, |filled| &filled.pixels))
    }
}
