//! Python's keywords as the library's settings.

use askance::jobs::Geometry;
use askance::{Backend, Settings, Viewing};
use pyo3::prelude::*;

use crate::bad_value;

#[pyclass(frozen)]
pub struct Options {
    /// With the `viewing` of an array, which has no marks.
    pub settings: Settings,
    pub geometry: Geometry,
    pub backend: Backend,
    /// 0 is every core.
    pub threads: usize,
}

impl Options {
    /// For a job, which works out each file's `viewing` itself.
    pub fn for_files(&self) -> (Settings, Geometry) {
        let mut settings = self.settings.clone();
        settings.viewing = Settings::default().viewing;
        (settings, self.geometry)
    }
}

#[pymethods]
impl Options {
    #[new]
    #[pyo3(signature = (*, mode=None, ppd=None, screen=None, scale=None, display=None, curve=None, grid=None, fovea=None, cmf_a=None, sector_step=None, luminance=None, seed=0, background=None, observer=None, backend="auto", threads=0))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        mode: Option<&str>,
        ppd: Option<f64>,
        screen: Option<(f64, [u32; 2], f64)>,
        scale: Option<f64>,
        display: Option<&str>,
        curve: Option<&str>,
        grid: Option<&str>,
        fovea: Option<f64>,
        cmf_a: Option<f64>,
        sector_step: Option<f64>,
        luminance: Option<f64>,
        seed: u64,
        background: Option<[u8; 3]>,
        observer: Option<&str>,
        backend: &str,
        threads: usize,
    ) -> PyResult<Self> {
        let mut settings = Settings::default();
        let mut geometry = Geometry::default();
        geometry.scale = scale;
        geometry.display = display.map(str::parse).transpose().map_err(bad_value)?;
        geometry.viewing = match (ppd, screen) {
            (Some(_), Some(_)) => return Err(bad_value("give ppd or screen, not both")),
            (_, Some((diagonal, resolution, distance))) => {
                Some(Viewing::screen(diagonal, resolution, distance))
            }
            _ => ppd.map(Viewing::Ppd),
        };
        settings.mode = mode.map_or(Ok(settings.mode), str::parse).map_err(bad_value)?;
        settings.curve = curve.map_or(Ok(settings.curve), str::parse).map_err(bad_value)?;
        settings.grid = grid.map_or(Ok(settings.grid), str::parse).map_err(bad_value)?;
        settings.fovea_deg = fovea.unwrap_or(settings.fovea_deg);
        settings.cmf_a_deg = cmf_a.unwrap_or(settings.cmf_a_deg);
        settings.sector_step = sector_step.unwrap_or(settings.sector_step);
        settings.luminance_cd_m2 = luminance.unwrap_or(settings.luminance_cd_m2);
        settings.background = background.unwrap_or(settings.background);
        settings.seed = seed;
        settings.observer =
            observer.map(crate::observer::restored).transpose()?.unwrap_or_default();
        let settings = geometry.resolve(&settings, None, None).map_err(bad_value)?.settings;
        askance_model::settings::check("threads", threads as f64, 0.0..=1024.0)
            .map_err(bad_value)?;
        Ok(Self { settings, geometry, backend: backend.parse().map_err(bad_value)?, threads })
    }

    /// The hardware that a long job would use.
    fn device(&self, py: Python) -> PyResult<String> {
        let renderer = crate::process::renderer(py, self, u64::MAX)?;
        crate::process::run(py, self.threads, || renderer.description())
    }
}
