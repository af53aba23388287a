//! Arrays of height by width by channels, through the library.

use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use askance::jobs::Control;
use askance::{Backend, Error, Fields, Layout, Picture, Region, Renderer, Sample, Settings};
use numpy::{
    Element, IntoPyArray, PyArray1, PyArrayMethods, PyReadonlyArray3, PyUntypedArrayMethods,
};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::options::Options;
use crate::{bad_value, process, raised};

/// Height, width and channels.
type Shape = [usize; 3];

trait Value: Sample + Element + Default {}
impl<S: Sample + Element + Default> Value for S {}

#[derive(FromPyObject)]
pub enum Array<'py> {
    U8(PyReadonlyArray3<'py, u8>),
    U16(PyReadonlyArray3<'py, u16>),
    F32(PyReadonlyArray3<'py, f32>),
}

struct Engine<S: Sample> {
    prepared: askance::Prepared<S>,
    made_for: (Backend, Settings, Shape),
    rgba: Vec<S>,
}

pub fn shape<S: Element>(array: &PyReadonlyArray3<S>) -> Shape {
    [0, 1, 2].map(|axis| array.shape()[axis])
}

pub fn picture<S: Sample>(
    samples: &[S],
    [height, width, channels]: Shape,
) -> Result<Picture<'_, S>, Error> {
    Picture::new(samples, width, height, layout(channels))
}

pub fn layout(channels: usize) -> Layout {
    match channels {
        1 => Layout::Grey,
        3 => Layout::Rgb,
        _ => Layout::Rgba,
    }
}

/// All that an engine must have been made for, to be used again. The seed is not part of it.
fn purpose(renderer: &Renderer, settings: &Settings, shape: Shape) -> (Backend, Settings, Shape) {
    let mut unseeded = settings.clone();
    unseeded.seed = 0;
    (renderer.backend(), unseeded, shape)
}

impl<S: Value> Engine<S> {
    /// `spare` was made for the same [`purpose`].
    fn prepare(
        spare: Option<Self>,
        renderer: &Renderer,
        settings: &Settings,
        samples: &[S],
        shape: Shape,
    ) -> Result<Self, Error> {
        let picture = picture(samples, shape)?;
        match spare {
            Some(mut engine) => {
                engine.prepared.reseed(settings.seed);
                engine.prepared.update(&picture).map(|()| engine)
            }
            None => Ok(Self {
                prepared: renderer.prepare(&picture, settings)?,
                made_for: purpose(renderer, settings, shape),
                rgba: Vec::new(),
            }),
        }
    }

    /// With the channels of the picture.
    fn render(&mut self, gazes: &[[f64; 2]], control: &Control) -> Result<Vec<S>, Error> {
        // Python never sees this error: `process::watch` raises the exception that caused the cancelling.
        let watch = |_| {
            if control.is_cancelled() { Err(Error::Picture("cancelled".into())) } else { Ok(()) }
        };
        let [height, width, channels] = self.made_for.2;
        let narrow = |rgba: &[S]| {
            askance::check_room(height * width * channels * size_of::<S>())?;
            Ok(if channels == 3 { narrowed::<S, 3>(rgba) } else { narrowed::<S, 1>(rgba) })
        };
        match *gazes {
            _ if channels == 4 => return self.prepared.render_nearest_watched(gazes, watch),
            // A small picture's buffer is worth keeping, and a large one's rendering worth watching.
            [gaze] if width * height <= process::PIXELS_KEPT => {
                self.rgba.resize(4 * width * height, S::default());
                self.prepared.render_into(gaze, &mut self.rgba)?;
            }
            _ => return narrow(&self.prepared.render_nearest_watched(gazes, watch)?),
        }
        narrow(&self.rgba)
    }
}

/// The first `N` channels. Greys stay grey, so any channel is the grey.
fn narrowed<S: Value, const N: usize>(rgba: &[S]) -> Vec<S> {
    const BATCH: usize = 1 << 16;
    let mut narrow = vec![S::default(); rgba.len() / 4 * N];
    narrow.par_chunks_mut(N * BATCH).zip(rgba.par_chunks(4 * BATCH)).for_each(|(to, from)| {
        for (to, from) in to.as_chunks_mut::<N>().0.iter_mut().zip(from.as_chunks::<4>().0) {
            to.copy_from_slice(&from[..N]);
        }
    });
    narrow
}

pub fn to_array<S: Element>(
    py: Python<'_>,
    samples: Vec<S>,
    shape: Shape,
) -> PyResult<Bound<'_, PyAny>> {
    Ok(samples.into_pyarray(py).reshape(shape)?.into_any())
}

/// `is_one_of_many` lets `auto` open a GPU, whatever the picture's size.
#[pyfunction]
pub fn render<'py>(
    options: &Options,
    array: Array<'py>,
    gazes: Vec<[f64; 2]>,
    is_one_of_many: bool,
) -> PyResult<Bound<'py, PyAny>> {
    match array {
        Array::U8(array) => render_once(options, &array, &gazes, is_one_of_many),
        Array::U16(array) => render_once(options, &array, &gazes, is_one_of_many),
        Array::F32(array) => render_once(options, &array, &gazes, is_one_of_many),
    }
}

fn render_once<'py, S: Value>(
    options: &Options,
    array: &PyReadonlyArray3<'py, S>,
    gazes: &[[f64; 2]],
    is_one_of_many: bool,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, samples, shape) = (array.py(), array.as_slice()?, shape(array));
    let pixels = shape[0] * shape[1];
    let renderer =
        process::renderer(py, options, if is_one_of_many { u64::MAX } else { pixels as u64 })?;
    let wanted = purpose(&renderer, &options.settings, shape);
    let spare = process::take_engine(py, |engine: &Engine<S>| engine.made_for == wanted);
    let (seen, engine) = process::watch(py, options.threads, None, |control| {
        let mut engine = Engine::prepare(spare, &renderer, &options.settings, samples, shape)?;
        Ok((engine.render(gazes, control)?, engine))
    })?
    .map_err(raised)?;
    process::keep_engine(py, pixels, engine);
    process::warn_of_news(py, &renderer)?;
    to_array(py, seen, shape)
}

/// For the benchmark: the seconds that the library alone takes for each gaze, with the two arrays in turn.
#[pyfunction]
pub fn time_in_rust(
    py: Python,
    options: &Options,
    arrays: [PyReadonlyArray3<u8>; 2],
    gazes: Vec<[f64; 2]>,
) -> PyResult<Vec<f64>> {
    let (first, second) = (arrays[0].as_slice()?, arrays[1].as_slice()?);
    let (shape, renderer) = (shape(&arrays[0]), process::renderer(py, options, u64::MAX)?);
    let times = process::run(py, options.threads, || {
        let pictures = [picture(first, shape)?, picture(second, shape)?];
        let (mut prepared, mut rgba) =
            (renderer.prepare(&pictures[1], &options.settings)?, vec![0; 4 * shape[0] * shape[1]]);
        let time = |(gaze, picture)| {
            let start = Instant::now();
            prepared.update(picture)?;
            prepared.render_into(gaze, &mut rgba).map(|()| start.elapsed().as_secs_f64())
        };
        gazes.into_iter().zip(pictures.iter().cycle()).map(time).collect::<Result<_, _>>()
    });
    times?.map_err(raised)
}

trait AnyEngine: Send + Sync {
    fn render<'py>(
        &self,
        py: Python<'py>,
        threads: usize,
        gazes: &[[f64; 2]],
    ) -> PyResult<Bound<'py, PyAny>>;

    fn fields(
        &self,
        py: Python,
        threads: usize,
        gaze: [f64; 2],
        region: Region,
    ) -> PyResult<Fields>;
}

impl<S: Value> AnyEngine for Mutex<Engine<S>> {
    fn render<'py>(
        &self,
        py: Python<'py>,
        threads: usize,
        gazes: &[[f64; 2]],
    ) -> PyResult<Bound<'py, PyAny>> {
        let pool = process::pool(py, threads)?;
        // Locked outside the pool, whose threads take up other calls while they wait.
        let (seen, shape) = py.detach(|| {
            let engine = &mut *self.lock().unwrap_or_else(PoisonError::into_inner);
            (
                process::watch_in(&pool, None, |control| engine.render(gazes, control)),
                engine.made_for.2,
            )
        });
        to_array(py, seen?.map_err(raised)?, shape)
    }

    fn fields(
        &self,
        py: Python,
        threads: usize,
        gaze: [f64; 2],
        region: Region,
    ) -> PyResult<Fields> {
        let pool = process::pool(py, threads)?;
        py.detach(|| {
            let engine = &mut *self.lock().unwrap_or_else(PoisonError::into_inner);
            pool.install(|| engine.prepared.fields(gaze, region))
        })
        .map_err(raised)
    }
}

/// For use in the process that made it.
#[pyclass(frozen)]
pub struct Prepared {
    engine: Option<(Box<dyn AnyEngine>, Renderer)>,
    threads: usize,
    process: u32,
}

fn boxed<S: Value>(
    options: &Options,
    array: &PyReadonlyArray3<S>,
) -> PyResult<(Box<dyn AnyEngine>, Renderer)> {
    let (py, samples, shape) = (array.py(), array.as_slice()?, shape(array));
    let renderer = process::renderer(py, options, u64::MAX)?;
    let engine = process::run(py, options.threads, || {
        Engine::prepare(None, &renderer, &options.settings, samples, shape)
    })?;
    process::warn_of_news(py, &renderer)?;
    Ok((Box::new(Mutex::new(engine.map_err(raised)?)), renderer))
}

#[pymethods]
impl Prepared {
    #[new]
    fn new(options: &Options, array: Array) -> PyResult<Self> {
        let engine = match array {
            Array::U8(array) => boxed(options, &array),
            Array::U16(array) => boxed(options, &array),
            Array::F32(array) => boxed(options, &array),
        };
        Ok(Self { engine: Some(engine?), threads: options.threads, process: std::process::id() })
    }

    fn is_inherited(&self) -> bool {
        self.process != std::process::id()
    }

    fn render<'py>(&self, py: Python<'py>, gazes: Vec<[f64; 2]>) -> PyResult<Bound<'py, PyAny>> {
        let (engine, renderer) = self.engine()?;
        let seen = engine.render(py, self.threads, &gazes)?;
        process::warn_of_news(py, renderer).map(|()| seen)
    }

    /// Contrast, features, load and legibility, each in rows.
    fn fields<'py>(
        &self,
        py: Python<'py>,
        gaze: [f64; 2],
        region: [usize; 4],
    ) -> PyResult<[Bound<'py, PyArray1<f32>>; 4]> {
        let [x, y, width, height] = region;
        let Fields { contrast, features, load, legibility, .. } =
            self.engine()?.0.fields(py, self.threads, gaze, Region::new(x, y, width, height))?;
        Ok([contrast, features, load, legibility].map(|field| field.into_pyarray(py)))
    }
}

impl Prepared {
    fn engine(&self) -> PyResult<&(Box<dyn AnyEngine>, Renderer)> {
        let engine = self.engine.as_ref().filter(|_| !self.is_inherited());
        engine.ok_or_else(|| bad_value("it was prepared in another process"))
    }
}

impl Drop for Prepared {
    fn drop(&mut self) {
        if self.is_inherited() {
            std::mem::forget(self.engine.take());
        }
    }
}
