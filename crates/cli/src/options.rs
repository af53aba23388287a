//! The options that several commands share, and the settings that they stand for.

use std::ffi::OsString;
use std::str::FromStr;

use anyhow::Result;
use askance::jobs::{Device, Geometry, Place, read_observer};
use askance::{Backend, Curve, Grid, Mode, Observer, Settings, Viewing};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::{job, print, values};

/// Lists the choices in the help and in completions.
pub fn choice<T>(all: &'static [T], name: fn(T) -> &'static str) -> impl TypedValueParser<Value = T>
where
    T: Copy + FromStr<Err: std::error::Error + Send + Sync> + Send + Sync,
{
    PossibleValuesParser::new(all.iter().copied().map(name)).try_map(|text| text.parse::<T>())
}

#[derive(Args)]
pub struct BackendOption {
    /// Where to compute; auto takes whichever should finish sooner
    #[arg(long, default_value = "auto", ignore_case = true, value_parser = choice(Backend::ALL, Backend::name))]
    pub backend: Backend,
}

#[derive(Args)]
pub struct GazeOption {
    /// Where the eye rests, in pixels from the top left or in percent
    #[arg(long, value_name = "X,Y", default_value = "50%,50%", allow_hyphen_values = true, value_parser = values::gaze)]
    pub gaze: [Place; 2],
}

#[derive(Args)]
#[command(next_help_heading = "Viewing geometry", allow_negative_numbers = true)]
pub struct ViewingOptions {
    /// A usual screen at its usual distance; for a page also its viewport, touch and user agent. Other options override it
    #[arg(long, ignore_case = true, value_parser = choice(Device::ALL, Device::name))]
    device: Option<Device>,
    /// The picture's own pixels per degree [default: 45 times the scale]
    #[arg(long, value_name = "N", value_parser = values::number, conflicts_with = "screen")]
    ppd: Option<f64>,
    /// The screen's diagonal, such as 27in; the picture is shown on it pixel for pixel
    #[arg(long, value_name = "LENGTH", value_parser = values::length_cm, requires_all = ["resolution", "distance"])]
    screen: Option<f64>,
    /// The screen's pixels, such as 2560x1440
    #[arg(long, value_name = "WxH", value_parser = values::resolution, requires = "screen")]
    resolution: Option<[u32; 2]>,
    /// From the eye to the screen, such as 60cm
    #[arg(long, value_name = "LENGTH", value_parser = values::length_cm, requires = "screen")]
    distance: Option<f64>,
    /// Device pixels per CSS pixel, 0.1 to 16 [default: as the file says, else the device's, else 1]
    #[arg(long, value_name = "N", value_parser = values::scale)]
    scale: Option<f64>,
}

#[derive(Args)]
#[command(next_help_heading = "Model")]
pub struct ModelOptions {
    /// Whose eyes: age-70, protanopia, deuteranopia, tritanopia, central-scotoma:3, tunnel:10, hemianopia:left, spot:below, or a table of a measured field. Radii are in degrees. Repeat it, or join with +, to combine
    #[arg(long, value_name = "WHO")]
    pub observer: Vec<OsString>,
    /// How the level of mip grows with eccentricity
    #[arg(long, default_value_t, ignore_case = true, value_parser = choice(Curve::ALL, Curve::name))]
    curve: Curve,
    /// The cells of sectors
    #[arg(long, default_value_t, ignore_case = true, value_parser = choice(Grid::ALL, Grid::name))]
    grid: Grid,
    /// The radius within which the output is the input, 0 to 45
    #[arg(long, value_name = "DEG", default_value_t = Settings::default().fovea_deg, value_parser = values::number)]
    fovea: f64,
    /// The constant a of cortical magnification, 1/(r + a), 0.1 to 100
    #[arg(long, value_name = "DEG", default_value_t = Settings::default().cmf_a_deg, value_parser = values::number)]
    cmf_a: f64,
    /// Chooses the noise of glance, displace and texture; the same seed gives the same output
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The colour behind transparent pixels: white, black or hex
    #[arg(long, value_name = "COLOUR", default_value = "white", value_parser = values::colour)]
    background: [u8; 3],
    #[command(flatten)]
    viewing: ViewingOptions,
}

/// All of them together.
pub fn observer(given: &[OsString]) -> Result<Observer> {
    job::show_naming(print, |control| read_observer(given, control))
}

impl ModelOptions {
    pub fn settings(&self, mode: Mode) -> Result<Settings> {
        let mut settings = Settings::default();
        settings.mode = mode;
        settings.curve = self.curve;
        settings.grid = self.grid;
        settings.fovea_deg = self.fovea;
        settings.cmf_a_deg = self.cmf_a;
        settings.seed = self.seed;
        settings.background = self.background;
        settings.observer = observer(&self.observer)?;
        Ok(settings)
    }

    pub fn geometry(&self) -> Geometry {
        let ViewingOptions { device, ppd, screen, resolution, distance, scale } = self.viewing;
        let screen = || Some(Viewing::screen(screen?, resolution?, distance?));
        let mut geometry = Geometry::default();
        (geometry.viewing, geometry.scale) = (ppd.map(Viewing::Ppd).or_else(screen), scale);
        geometry.display = device;
        geometry
    }

    pub fn resolution(&self) -> Option<[u32; 2]> {
        self.viewing.resolution
    }
}
