//! What other observers cost.

use std::time::Duration;

use anyhow::Result;
use askance::{Backend, Observer, Renderer, Settings};
use serde::Serialize;

use super::{Case, FULL_HD, Timing, pictures};

#[derive(Serialize)]
pub struct Costs {
    pub device: String,
    /// Each observer's name, and a new gaze on a 1080p page in `glance`, from memory to memory.
    pub rows: Vec<(String, Timing)>,
}

pub fn measure(backend: Backend, seconds: Duration) -> Result<Costs> {
    let (renderer, rgba) = (Renderer::new(backend)?, pictures::page(FULL_HD));
    let partial = Observer::measured(&[[-9.0, 9.0, 20.0], [9.0, -9.0, 3.0]])?;
    let named =
        ["typical", "age-70+deuteranopia", "central-scotoma:3", "tunnel:10"].map(str::parse);
    let time = |observer: Result<Observer, _>| {
        let mut case = Case {
            name: "text",
            size: FULL_HD,
            rgba: &rgba,
            settings: Settings::default(),
            seconds,
        };
        case.settings.observer = observer?;
        let (mut prepared, mut output) =
            (renderer.prepare(&case.picture()?, &case.settings)?, rgba.clone());
        let timing = case.by_wall_clock(|gaze| Ok(prepared.render_into(gaze, &mut output)?))?;
        Ok((case.settings.observer.to_string(), timing))
    };
    let rows = named.into_iter().chain([Ok(partial)]).map(time).collect::<Result<_>>()?;
    Ok(Costs { device: renderer.description(), rows })
}
