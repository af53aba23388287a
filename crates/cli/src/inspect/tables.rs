//! The model's levels and rings, as text or JSON.

use anyhow::Result;
use askance::{Grid, Settings};
use askance_model::curves;
use askance_model::sectors::Rings;
use askance_model::settings::check;
use askance_model::units::{Degrees, PixelsPerDegree, Size};
use serde_json::json;

use crate::{print, values};

const ECCENTRICITIES_DEG: [f64; 10] = [0.0, 1.0, 2.0, 5.0, 10.0, 15.0, 20.0, 30.0, 45.0, 60.0];

pub fn levels(settings: &Settings, picture: Size, as_json: bool) -> Result<()> {
    let (a, ppd) = (Degrees(settings.cmf_a_deg), PixelsPerDegree(settings.viewing.ppd()));
    let rows = ECCENTRICITIES_DEG.map(|r| {
        let level = curves::level(settings.curve, Degrees(r), a, ppd, picture);
        (r, level, level.exp2())
    });
    if as_json {
        let row =
            |(r, level, cell)| json!({"eccentricity_deg": r, "level": level, "cell_px": cell});
        return print(format_args!("{:#}", json!(rows.map(row))));
    }
    print("eccentricity  level  cell (px)")?;
    rows.iter()
        .try_for_each(|(r, level, cell)| print(format_args!("{r:>11}°  {level:>5.2}  {cell:>9.1}")))
}

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct SectorsArguments {
    /// The constant a of cortical magnification, 1/(r + a)
    #[arg(long, value_name = "DEG", default_value_t = Settings::default().cmf_a_deg, value_parser = values::number)]
    cmf_a: f64,
    /// The radius of the last ring
    #[arg(long, value_name = "DEG", default_value_t = 15.0, value_parser = values::number)]
    max_eccentricity: f64,
    /// How many rings, the centre included
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u16).range(2..=10_000))]
    rings: u16,
    /// Print a list of {radius_deg, spokes}
    #[arg(long)]
    json: bool,
}

pub fn sectors(arguments: &SectorsArguments) -> Result<()> {
    check("--cmf-a", arguments.cmf_a, 0.01..=1000.0)?;
    check("--max-eccentricity", arguments.max_eccentricity, 0.01..=180.0)?;
    let count = usize::from(arguments.rings);
    let rings =
        Rings::spanning(Degrees(arguments.cmf_a), Degrees(arguments.max_eccentricity), count);
    let mut rows = (0..count)
        .map(|ring| (ring, rings.radius(ring as f64).0, rings.spokes(Grid::Cortical, ring)));
    if arguments.json {
        let row = |(_, radius, spokes)| json!({"radius_deg": radius, "spokes": spokes});
        return print(format_args!("{:#}", json!(rows.map(row).collect::<Vec<_>>())));
    }
    print(" ring  radius (°)  spokes  aspect")?;
    rows.try_for_each(|(ring, radius, spokes)| {
        print(format_args!(
            "{ring:>5}  {radius:>10.3}  {spokes:>6}  {:>6.2}",
            rings.aspect(Grid::Cortical, ring)
        ))
    })
}
