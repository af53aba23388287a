//! From the user's options and a file's marks to pixels per degree. Every front end comes here.

use std::ops::RangeInclusive;

use askance_media::Scale;
use askance_model::REFERENCE_PPD;
use askance_model::settings::check;
use serde::{Deserialize, Serialize};

use super::Device;
use crate::{SettingError, Settings, Viewing};

/// What the user says of how a picture is viewed. By default the file's scale decides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Geometry {
    /// The picture's own pixels per degree, or the screen that it is shown on. Default: the `viewing` of
    /// the job's settings if that was changed, else the device's, else 45 times the scale.
    pub viewing: Option<Viewing>,
    /// Device pixels per CSS pixel, 0.1 to 16. Default: what the file's name or dpi mark says, else the
    /// device's, else 1.
    pub scale: Option<f64>,
    /// The kind of screen. It gives way to the other fields.
    pub display: Option<Device>,
}

/// The geometry of one picture.
#[derive(Clone)]
#[doc(hidden)]
pub struct Assumed {
    /// The caller's, with the picture's `viewing`.
    pub settings: Settings,
    pub scale: Option<f64>,
    /// The pixels per degree, and where they came from.
    pub in_words: String,
}

impl Assumed {
    /// The note that a job gives before it renders.
    pub(crate) fn described_on(&self, renderer: &crate::Renderer) -> String {
        let Settings { mode, observer, .. } = &self.settings;
        let whom = if observer.is_typical() { String::new() } else { format!(" for {observer}") };
        format!("{mode}{whom} at {} on {}", self.in_words, renderer.description())
    }
}

#[doc(hidden)]
impl Geometry {
    pub const SCALES: RangeInclusive<f64> = 0.1..=16.0;

    /// What a page is captured at.
    pub fn page_scale(&self) -> f64 {
        self.scale.or(self.display.map(Device::scale)).unwrap_or(1.0)
    }

    /// `marked` is the scale that the file gives. `shown` is the picture's pixels to each of the screen's,
    /// where a recording says that it was resized. Also checks all the `settings`.
    pub fn resolve(
        &self,
        settings: &Settings,
        marked: Option<Scale>,
        shown: Option<f64>,
    ) -> Result<Assumed, SettingError> {
        check("the scale", self.scale.unwrap_or(1.0), Self::SCALES)?;
        let in_settings = Some(settings.viewing).filter(|&set| set != Settings::default().viewing);
        let resized = shown.filter(|&factor| factor != 1.0);
        let of_screen = self.display.map_or(1.0, Device::scale);
        let of_device = self
            .display
            .map(|_| Scale { factor: of_screen, source: "unless --scale says otherwise" });
        let scale = (self.scale.map(|factor| Scale { factor, source: "as given" }))
            .or(resized.map(|factor| Scale {
                factor: factor * of_screen,
                source: "from its size on the screen",
            }))
            .or(marked)
            .or(of_device);
        let (viewing, origin) = match (self.viewing.or(in_settings), scale) {
            (Some(Viewing::Screen { diagonal_cm, resolution, distance_cm, .. }), _) => (
                Viewing::screen(diagonal_cm / resized.unwrap_or(1.0), resolution, distance_cm),
                "at the centre of the given screen".into(),
            ),
            (Some(given), _) => (given, "as given".into()),
            (None, Some(Scale { factor, source })) => {
                let per_css = self.display.map_or(REFERENCE_PPD, Device::css_pixels_per_degree);
                let device =
                    self.display.map(|device| format!("a {}, ", device.name())).unwrap_or_default();
                (
                    Viewing::Ppd(per_css * factor),
                    format!("{device}scale {}, {source}", (factor * 100.0).round() / 100.0),
                )
            }
            (None, None) => (
                Viewing::Ppd(REFERENCE_PPD),
                "scale 1 assumed; give --scale 2 for a high-density screenshot".into(),
            ),
        };
        let mut settings = settings.clone();
        settings.viewing = viewing;
        settings.validate()?;
        let in_words = format!("{} ppd ({origin})", (viewing.ppd() * 10.0).round() / 10.0);
        Ok(Assumed { settings, scale: scale.map(|scale| scale.factor), in_words })
    }
}

/// A place along one side of a picture whose size may not be known yet, from its left or top.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Place {
    /// In the picture's pixels.
    Pixels(f64),
    /// 0.5 is the middle.
    Fraction(f64),
}

impl Place {
    /// A point in the pixels of a picture of this width and height.
    pub fn in_pixels(point: [Self; 2], size: [u32; 2]) -> [f64; 2] {
        [0, 1].map(|axis| match point[axis] {
            Self::Pixels(pixels) => pixels,
            Self::Fraction(share) => share * f64::from(size[axis]),
        })
    }
}
