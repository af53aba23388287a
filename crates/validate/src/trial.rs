//! One showing of letters to the reader, through the renderer.

use std::f64::consts::FRAC_1_SQRT_2;
use std::sync::LazyLock;

use askance::{Error, Layout, Mode, Picture, Renderer, Settings, Viewing};
use askance_model::colour::{decode_srgb, encode_srgb};
use fastrand::Rng;

use crate::letters::{Ink, SLOAN, Typeface};
use crate::reader::{Reader, Target, human_acuity_deg};
use crate::staircase::threshold;

static LINEAR: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|value| decode_srgb(value as f32 / 255.0)));

/// What stays the same over a run of trials.
#[derive(Clone, Copy)]
pub struct Setup<'a> {
    pub renderer: &'a Renderer,
    pub mode: Mode,
    pub ppd: f64,
    pub light_on_dark: bool,
    pub typeface: &'a Typeface,
    pub reader: &'a Reader,
}

/// Where the other letters are, in spacings outwards from the target and to its side.
pub type Flankers = &'static [[f64; 2]];
pub const NONE: Flankers = &[];
pub const RADIAL: Flankers = &[[1.0, 0.0], [-1.0, 0.0]];
pub const TANGENTIAL: Flankers = &[[0.0, 1.0], [0.0, -1.0]];
pub const OBLIQUE: Flankers = &[[FRAC_1_SQRT_2; 2], [-FRAC_1_SQRT_2; 2]];
pub const OUTER: Flankers = &[[1.0, 0.0]];
pub const INNER: Flankers = &[[-1.0, 0.0]];

#[derive(Clone, Copy, Debug)]
pub struct Task {
    pub r: f64,
    /// From the gaze, clockwise from the right.
    pub direction_deg: f64,
    /// As a multiple of the smallest that people can read alone.
    pub size: f64,
    pub flankers: Flankers,
    /// Centre to centre, as a share of `r`.
    pub spacing: f64,
}

impl Task {
    pub fn new(r: f64, direction_deg: f64, flankers: Flankers, spacing: f64) -> Self {
        Self { r, direction_deg, size: 2.0, flankers, spacing }
    }

    /// Each task has random numbers of its own, so results do not depend on the order of work.
    fn rng(self) -> Rng {
        let flankers = self.flankers.as_flattened().iter().copied();
        let numbers =
            [self.r, self.direction_deg, self.size, self.spacing].into_iter().chain(flankers);
        Rng::with_seed(
            numbers.fold(0, |seed, number| Rng::with_seed(seed ^ number.to_bits()).u64(..)),
        )
    }
}

/// Means over several trials.
pub struct Outcome {
    pub percent_right: f64,
    /// Ink within a letter's height of the target, in the output over the input.
    pub ink: f64,
}

impl Setup<'_> {
    /// Renders black and white `ink` with a new seed, and gives the output as ink again.
    pub fn show(&self, ink: &Ink, gaze: [f64; 2], rng: &mut Rng) -> Result<Ink, Error> {
        let flip = |value: f32| if self.light_on_dark { value } else { 1.0 - value };
        let stored = |cover: f32| (encode_srgb(flip(cover)) * 255.0).round() as u8;
        let blank = stored(0.0);
        let grey: Vec<u8> = ink
            .cover
            .iter()
            .map(|&cover| if cover == 0.0 { blank } else { stored(cover) })
            .collect();
        let mut settings = Settings::default();
        (settings.mode, settings.viewing, settings.seed) =
            (self.mode, Viewing::Ppd(self.ppd), rng.u64(..));
        let picture = Picture::new(&grey, ink.width, ink.height, Layout::Grey)?;
        let (rgba, linear) = (self.renderer.prepare(&picture, &settings)?.render(gaze)?, &*LINEAR);
        Ok(Ink {
            cover: rgba.chunks(4).map(|pixel| flip(linear[usize::from(pixel[1])])).collect(),
            ..*ink
        })
    }

    fn trial(&self, task: Task, rng: &mut Rng) -> Result<Outcome, Error> {
        let (r, size) = (task.r * self.ppd, task.size * human_acuity_deg(task.r) * self.ppd);
        let (sine, cosine) = task.direction_deg.to_radians().sin_cos();
        let offset = |&[out, aside]: &[f64; 2]| {
            [out * cosine - aside * sine, out * sine + aside * cosine]
                .map(|part| part * task.spacing * r)
        };
        let offsets: Vec<_> = task.flankers.iter().map(offset).collect();
        let half = [0, 1].map(|axis| {
            offsets.iter().fold(0.0, |most, offset| offset[axis].abs().max(most)) + size + 0.1 * r
        });
        // A random place, so that no result rests on how the letters meet the pyramid's cells.
        let centre = half.map(|half| half + rng.f64() * 0.1 * r);
        let mut ink = Ink::new((centre[0] + half[0]) as usize, (centre[1] + half[1]) as usize);
        let mut letters: Vec<char> = SLOAN.chars().collect();
        rng.shuffle(&mut letters);
        for (offset, &letter) in [[0.0; 2]].iter().chain(&offsets).zip(&letters) {
            self.typeface.draw(
                &mut ink,
                letter,
                size as f32,
                [0, 1].map(|axis| (centre[axis] + offset[axis]) as f32),
            );
        }
        let seen = self.show(&ink, [centre[0] - r * cosine, centre[1] - r * sine], rng)?;
        let target = Target {
            centre: centre.map(|value| value as f32),
            size: size as f32,
            ppd: self.ppd as f32,
        };
        let near = |axis: usize| (centre[axis] - size) as usize..(centre[axis] + size) as usize;
        let amount =
            |ink: &Ink| -> f32 { near(1).flat_map(|y| &ink.cover[y * ink.width..][near(0)]).sum() };
        let right = self.reader.read(&seen, target, rng) == letters[0];
        Ok(Outcome {
            percent_right: 100.0 * f64::from(right),
            ink: f64::from(amount(&seen) / amount(&ink)),
        })
    }

    pub fn repeat(&self, task: Task, trials: usize) -> Result<Outcome, Error> {
        let (mut rng, mut mean) = (task.rng(), Outcome { percent_right: 0.0, ink: 0.0 });
        for _ in 0..trials {
            let outcome = self.trial(task, &mut rng)?;
            mean.percent_right += outcome.percent_right;
            mean.ink += outcome.ink;
        }
        Ok(Outcome {
            percent_right: mean.percent_right / trials as f64,
            ink: mean.ink / trials as f64,
        })
    }

    /// As a share of `r`. No less than where the letters touch.
    pub fn critical_spacing(&self, task: Task, trials: usize) -> Result<f64, Error> {
        let (mut rng, touching) = (task.rng(), 1.1 * task.size * human_acuity_deg(task.r) / task.r);
        threshold([touching, 0.8], trials, |spacing| {
            Ok(self.trial(Task { spacing, ..task }, &mut rng)?.percent_right > 0.0)
        })
    }

    /// The smallest readable size, as a multiple of people's.
    pub fn acuity(&self, task: Task, trials: usize) -> Result<f64, Error> {
        let mut rng = task.rng();
        threshold([0.15, 4.0], trials, |size| {
            Ok(self.trial(Task { size, ..task }, &mut rng)?.percent_right > 0.0)
        })
    }
}
