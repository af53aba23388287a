//! A picture that is ready for any gaze.

mod fixations;
mod remembering;
mod window;

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use askance_cpu::{Change, Cpu, Survey};
use askance_gpu::wait_for;
use askance_model::geometry::Eye;
use askance_model::units::{Rect, Size};

use self::remembering::Remembered;
use crate::executor::{Executor, Unprepared};
use crate::nearest::Share;
use crate::observed::Observed;
use crate::{
    Backend, Error, Fields, Picture, Region, RegionExt, Renderer, Sample, Settings, check_room,
    fields_plan,
};

/// What [`Prepared::fields`] keeps of a picture, and gives for each pixel of a region, in bytes.
const SURVEY_BYTES_PER_PIXEL: usize = 32;
const FIELDS_BYTES_PER_PIXEL: usize = 16;

/// A picture and settings, made by [`Renderer::prepare`](crate::Renderer::prepare).
///
/// A gaze is `[x, y]` in the picture's pixels from its top-left corner, so the first pixel's centre
/// is `[0.5, 0.5]`. It may lie outside the picture, by up to a million pixels.
///
/// For an observer with a magnifier, the output is the magnifier's screen. A gaze is still a point of the picture, but
/// regions and fields are those of the output, where it lies at [`Observer::rendered_gaze`](crate::Observer::rendered_gaze).
///
/// With a magnifier, each new gaze takes as long as a new picture. With a total loss of some of the field, it also prepares
/// again what is lost now or was before.
pub struct Prepared<S: Sample> {
    renderer: Renderer,
    pub(crate) executor: Executor,
    settings: Settings,
    size: Size,
    observed: Observed<S>,
    /// The place in the observer's field that lies on the gaze.
    spot: [f64; 2],
    unprepared: Unprepared,
    /// The gaze of the last rendering, if that was by [`Self::render_over`].
    drawn_over: Option<[f64; 2]>,
    /// Made when fields are first asked of this picture.
    survey: Option<Survey>,
    /// Made when earlier fixations are first to stay clear.
    remembered: Option<Remembered<S>>,
}

impl Renderer {
    /// Copies the picture and does all the work that does not depend on the gaze.
    pub fn prepare<S: Sample>(
        &self,
        picture: &Picture<S>,
        settings: &Settings,
    ) -> Result<Prepared<S>, Error> {
        let size = picture.size;
        // There must be room for its own copies, and for an output.
        let pictures = size
            .area()
            .saturating_mul((Observed::<S>::copies(settings) + 1) * S::DEPTH.bytes_per_pixel());
        let mut prepared = Prepared {
            executor: self.executor::<S>(settings, size, pictures)?,
            renderer: self.clone(),
            settings: settings.clone(),
            size,
            observed: Observed::new(size, settings),
            spot: settings.observer.spot().unwrap_or_default(),
            unprepared: Unprepared::all(size),
            drawn_over: None,
            survey: None,
            remembered: None,
        };
        prepared.update(picture)?;
        Ok(prepared)
    }
}

impl<S: Sample> Prepared<S> {
    /// Where the picture is rendered: [`Backend::Gpu`] or [`Backend::Cpu`]. With a
    /// [fallback](Renderer::with_fallback), a picture that the GPU cannot take is on the CPU.
    pub fn backend(&self) -> Backend {
        self.executor.backend()
    }

    /// Takes a new picture of the same size, such as a video's next frame, reusing all memory.
    ///
    /// In `glance`, `bands` and `contrast` on the CPU, only what has changed is prepared again, with
    /// a margin round it. A page that has been scrolled up or down keeps part of its work too.
    pub fn update(&mut self, picture: &Picture<S>) -> Result<(), Error> {
        if picture.size != self.size {
            let (new, old) = (picture.size, self.size);
            return Err(Error::Picture(format!(
                "the new picture is {}x{}, but the prepared one is {}x{}; prepare it afresh",
                new.width, new.height, old.width, old.height
            )));
        }
        let may_move = matches!(self.executor, Executor::Cpu(_));
        let change = self.observed.take(picture, &self.settings, may_move);
        if let Some(remembered) = &mut self.remembered {
            remembered.changed = remembered.changed.joined(change.bounds(self.size));
        }
        if self.observed.follows_gaze() {
            return Ok(());
        }
        self.note_change(change);
        self.catch_up().or_else(|error| self.move_to_cpu(error).and_then(|()| self.catch_up()))
    }

    fn note_change(&mut self, change: Change) {
        self.survey.take_if(|_| change != Change::default());
        self.unprepared.pixels = self.unprepared.pixels.then(change, self.size);
    }

    /// Changes [`Settings::seed`], reusing all memory. The work is left to the next rendering or
    /// [`update`](Self::update), so a new seed with a new picture costs no more than the picture.
    pub fn reseed(&mut self, seed: u64) {
        if std::mem::replace(&mut self.settings.seed, seed) != seed {
            (self.unprepared.is_seed_new, self.remembered) = (true, None);
        }
    }

    /// What is seen with the eye on `gaze`: opaque sRGB as RGBA, the size of the picture.
    pub fn render(&mut self, gaze: [f64; 2]) -> Result<Vec<S>, Error> {
        let mut rgba = output(self.size)?;
        self.render_into(gaze, &mut rgba)?;
        Ok(rgba)
    }

    /// As [`render`](Self::render), without blocking. A web page can read from a GPU only in this way.
    pub async fn render_async(&mut self, gaze: [f64; 2]) -> Result<Vec<S>, Error> {
        let mut rgba = output(self.size)?;
        self.draw(gaze, None, Rect::of(self.size), &mut rgba).await?;
        Ok(rgba)
    }

    /// As [`render`](Self::render), into a buffer of four samples a pixel. Allocates no picture
    /// memory, unless the picture is so large that it is rendered in pieces.
    pub fn render_into(&mut self, gaze: [f64; 2], rgba: &mut [S]) -> Result<(), Error> {
        self.check_output(rgba)?;
        self.render_rect(gaze, None, Rect::of(self.size), rgba)
    }

    fn check_output(&self, rgba: &[S]) -> Result<(), Error> {
        if rgba.len() != 4 * self.size.area() {
            return Err(Error::Picture(format!(
                "the output buffer holds {} samples, but needs {}: four for each pixel",
                rgba.len(),
                4 * self.size.area()
            )));
        }
        Ok(())
    }

    /// The whole picture, as a region.
    pub fn whole(&self) -> Region {
        Region::new(0, 0, self.size.width, self.size.height)
    }

    /// The pixels that [`render`](Self::render) gives within `region`. The time follows the region's
    /// area, with a few degrees round it; but `sectors`, `texture` and `displace` render everything.
    pub fn render_region(&mut self, gaze: [f64; 2], region: Region) -> Result<Vec<S>, Error> {
        let rect = region.within(self.size)?;
        let mut rgba = output(rect.size())?;
        self.render_rect(gaze, None, rect, &mut rgba)?;
        Ok(rgba)
    }

    /// The fields behind `glance` within `region`, with the eye on `gaze`. Of the settings, only
    /// `viewing`, `cmf_a_deg`, `luminance_cd_m2`, `background` and `observer` matter.
    ///
    /// They are worked out on the CPU, so they are the same on either back end. The first call after a
    /// new picture surveys all of it; from then on, the time follows the region's area.
    ///
    /// ```
    /// # use askance_engine::{Backend, Layout, Picture, Region, RegionExt, Renderer, Settings};
    /// // A row of crosses, 20 pixels apart.
    /// let on_cross = |x: usize, y: usize| x.abs_diff(10).min(y.abs_diff(20)) < 1 && x.abs_diff(10).max(y.abs_diff(20)) < 8;
    /// let grey: Vec<u8> = (0..600 * 40).map(|at| if on_cross(at % 20, at / 600) { 0 } else { 255 }).collect();
    /// let picture = Picture::new(&grey, 600, 40, Layout::Grey)?;
    /// let mut prepared = Renderer::new(Backend::Cpu)?.prepare(&picture, &Settings::default())?;
    ///
    /// let one_cross = Region::new(310, 20, 1, 1);
    /// assert_eq!(prepared.fields([300.0, 20.0], one_cross)?.legibility, [1.0]);
    /// let from_afar = prepared.fields([30.0, 20.0], one_cross)?;
    /// assert!(from_afar.contrast[0] > 1.0 && from_afar.legibility == [0.0]); // Seen, but crowded.
    /// # Ok::<(), askance_engine::Error>(())
    /// ```
    pub fn fields(&mut self, gaze: [f64; 2], region: Region) -> Result<Fields, Error> {
        let (eye, rect) = (self.turn(gaze)?, region.within(self.size)?);
        let unsurveyed = if self.survey.is_none() { self.size.area() } else { 0 };
        check_room(
            unsurveyed
                .saturating_mul(SURVEY_BYTES_PER_PIXEL)
                .saturating_add(rect.size().area() * FIELDS_BYTES_PER_PIXEL),
        )?;
        let frame = self.observed.frame();
        let survey = (self.survey)
            .get_or_insert_with(|| Survey::new(Cpu::detect(), fields_plan(&self.settings), frame));
        let askance_cpu::Fields { contrast, features, load, legibility } =
            survey.fields(frame, eye, rect);
        Ok(Fields { region, contrast, features, load, legibility })
    }

    fn catch_up(&mut self) -> Result<(), Error> {
        let (frame, seed) = (self.observed.frame(), self.settings.seed);
        self.executor.prepare(frame, seed, self.unprepared)?;
        self.unprepared = Unprepared::default();
        Ok(())
    }

    /// Moves the picture to the CPU for good, if the renderer gives up its GPU over `error`. Otherwise gives
    /// the error back.
    fn move_to_cpu(&mut self, error: Error) -> Result<(), Error> {
        self.renderer.give_up_gpu(error)?;
        self.executor = self.renderer.executor::<S>(&self.settings, self.size, 0)?;
        self.unprepared = Unprepared::all(self.size);
        Ok(())
    }

    /// The eye of an observer who looks at `gaze`. Its own gaze is where the fovea then points.
    fn foveated(&self, gaze: [f64; 2]) -> Result<Eye, Error> {
        let eye = Eye::new(self.settings.viewing, self.size, gaze)?;
        let gaze = self.settings.observer.rendered_gaze(gaze, [self.size.width, self.size.height]);
        Ok(Eye { gaze, spot: self.spot, ..eye }.foveated())
    }

    /// Makes the pixels ready for a gaze.
    fn turn(&mut self, gaze: [f64; 2]) -> Result<Eye, Error> {
        let eye = self.foveated(gaze)?;
        let change = self.observed.turn(gaze, &eye, &self.settings);
        self.note_change(change);
        Ok(eye)
    }

    /// Makes the engine ready for a gaze.
    fn eye(&mut self, gaze: [f64; 2]) -> Result<Eye, Error> {
        let eye = self.turn(gaze)?;
        self.catch_up().map(|()| eye)
    }

    /// With a `share`, `rgba` may hold anything outside that.
    fn render_rect(
        &mut self,
        gaze: [f64; 2],
        share: Option<Share>,
        rect: Rect,
        rgba: &mut [S],
    ) -> Result<(), Error> {
        to_the_end(self.backend(), self.draw(gaze, share, rect, rgba))
    }

    async fn draw(
        &mut self,
        gaze: [f64; 2],
        share: Option<Share<'_>>,
        rect: Rect,
        rgba: &mut [S],
    ) -> Result<(), Error> {
        self.drawn_over = None;
        // The CPU gives no GPU errors, so there is at most one more attempt.
        loop {
            let attempt = async {
                let eye = self.eye(gaze)?;
                let picture = (self.observed.frame(), self.settings.seed);
                Ok(self.executor.draw(picture, eye, share, rect, rgba).await?)
            };
            let Err(error) = attempt.await else { return Ok(()) };
            self.move_to_cpu(error)?;
        }
    }
}

fn to_the_end(
    backend: Backend,
    work: impl Future<Output = Result<(), Error>>,
) -> Result<(), Error> {
    let mut work = pin!(work);
    // The CPU's work is done when first polled, also on the web, where nothing can be waited for.
    if backend == Backend::Cpu
        && let Poll::Ready(done) = work.as_mut().poll(&mut Context::from_waker(Waker::noop()))
    {
        return done;
    }
    wait_for(work)
}

/// Blank RGBA.
fn output<S: Sample>(size: Size) -> Result<Vec<S>, Error> {
    check_room(size.area() * S::DEPTH.bytes_per_pixel())?;
    Ok(bytemuck::zeroed_vec(4 * size.area()))
}
