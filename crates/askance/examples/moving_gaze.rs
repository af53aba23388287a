//! Renders one picture under three gazes:
//!
//!     cargo run --release -p askance --example moving_gaze -- examples/page.png

use askance::{Backend, Layout, Picture, Renderer, Settings, Viewing};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("name a picture, such as examples/page.png")?;
    let image = image::open(path)?.into_rgba8();
    let (width, height) = image.dimensions();
    let picture = Picture::new(&image, width as usize, height as usize, Layout::Rgba)?;

    let mut settings = Settings::default();
    settings.viewing = Viewing::screen(68.6, [2560, 1440], 60.0);
    let renderer = Renderer::for_job(Backend::Auto, 3 * u64::from(width) * u64::from(height))?;
    let mut prepared = renderer.prepare(&picture, &settings)?;

    let mut seen = image::RgbaImage::new(width, height);
    for (name, across) in [("left", 0.2), ("centre", 0.5), ("right", 0.8)] {
        prepared.render_into([across * f64::from(width), 0.4 * f64::from(height)], &mut seen)?;
        let path = format!("{name}.askance.png");
        seen.save(&path)?;
        println!("{path}");
    }
    Ok(())
}
