//! The native side of `scripts/web bench`: the median milliseconds for a new gaze, on the same pixels and gazes.

use std::io::Read;
use std::time::Instant;

use askance::{Backend, Layout, Picture, Renderer, Settings};

/// Takes a mode, and 1440x900 pixels of RGBA on standard input.
fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut rgba, mut settings) = (Vec::new(), Settings::default());
    std::io::stdin().read_to_end(&mut rgba)?;
    settings.mode = std::env::args().nth(1).unwrap_or_default().parse()?;
    let renderer = Renderer::new(Backend::Cpu)?;
    let mut prepared =
        renderer.prepare(&Picture::new(&rgba, 1440, 900, Layout::Rgba)?, &settings)?;
    let mut times = Vec::new();
    for step in 0..60 {
        let start = Instant::now();
        prepared.render([120.0 + 20.0 * f64::from(step), 450.0])?;
        times.push(start.elapsed());
    }
    times.sort();
    println!("{:.1}\n{}", 1000.0 * times[times.len() / 2].as_secs_f64(), renderer.description());
    Ok(())
}
