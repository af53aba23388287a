//! Picture files, as the command line reads and writes them.

use std::path::PathBuf;

use askance::Viewing;
use askance_imaging::Record;
use askance_model::REFERENCE_PPD;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use numpy::{PyReadonlyArray3, PyUntypedArrayMethods};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

use crate::options::Options;
use crate::render::to_array;
use crate::{bad_value, process, raised};

/// With any warning.
#[pyfunction]
pub fn load(py: Python<'_>, path: PathBuf) -> PyResult<(Bound<'_, PyAny>, Option<String>)> {
    let loaded = py.detach(|| askance_imaging::load(&path)).map_err(bad_value)?;
    let image = loaded.image;
    let shape =
        [image.height() as usize, image.width() as usize, image.color().channel_count().into()];
    let array = match image.as_flat_samples_u16() {
        Some(deep) => to_array(py, deep.samples.to_vec(), shape),
        None => to_array(py, image.into_bytes(), shape),
    };
    Ok((array?, loaded.warning))
}

#[pyfunction]
pub fn png(rgb: PyReadonlyArray3<u8>) -> PyResult<Vec<u8>> {
    let (mut bytes, [height, width]) = (Vec::new(), [0, 1].map(|axis| rgb.shape()[axis] as u32));
    let encoded = PngEncoder::new(&mut bytes).write_image(
        rgb.as_slice()?,
        width,
        height,
        ExtendedColorType::Rgb8,
    );
    encoded.map(|()| bytes).map_err(bad_value)
}

/// Gives any warning. A bad input is a `ValueError`, and an output that cannot be written an `OSError`.
#[pyfunction]
pub fn render_file(
    py: Python,
    options: &Options,
    input: PathBuf,
    output: PathBuf,
    gaze: [f64; 2],
    in_fractions: bool,
) -> PyResult<Option<String>> {
    let renderer = process::renderer(py, options, u64::MAX)?;
    process::run(py, options.threads, || {
        let loaded = askance_imaging::load(&input).map_err(bad_value)?;
        let (image, mut settings, scale) =
            (loaded.image, options.settings.clone(), loaded.scale.map(|scale| scale.factor));
        if let Some(scale) = scale.filter(|_| !options.gives_geometry) {
            settings.viewing = Viewing::Ppd(REFERENCE_PPD * scale);
        }
        let size = [image.width(), image.height()].map(f64::from);
        let gaze = if in_fractions { [gaze[0] * size[0], gaze[1] * size[1]] } else { gaze };
        let seen = askance_imaging::render(&renderer, &image, &settings, gaze);
        let seen =
            seen.map_err(|error: anyhow::Error| error.downcast().map_or_else(bad_value, raised))?;
        let record =
            Record { backend: renderer.backend(), gazes: vec![gaze], overlay: false, settings };
        record
            .save(&output, &seen, scale)
            .map_err(|error| PyOSError::new_err(error.to_string()))?;
        Ok(loaded.warning)
    })?
}
