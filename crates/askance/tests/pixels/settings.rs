//! Every setting changes the output.

use askance::{Curve, Grid, Mode, Settings, Stages, Viewing};
use image::imageops::crop_imm;

use crate::support::*;

fn without(mode: Mode, switch_off: fn(&mut Stages)) -> Option<Stages> {
    let mut stages = mode.stages()?;
    switch_off(&mut stages);
    Some(stages)
}

#[test]
fn every_setting_changes_the_output() {
    type Change = (Mode, &'static str, fn(&mut Settings));
    let changes: &[Change] = &[
        (Mode::Bands, "mode", |s| s.mode = Mode::Mip),
        (Mode::Bands, "ppd", |s| s.viewing = Viewing::Ppd(25.0)),
        (Mode::Bands, "screen", |s| s.viewing = Viewing::screen(60.0, [1440, 900], 45.0)),
        (Mode::Bands, "fovea", |s| s.fovea_deg = 4.0),
        (Mode::Bands, "a", |s| s.cmf_a_deg = 1.0),
        (Mode::Bands, "background", |s| s.background = [0; 3]),
        (Mode::Bands, "band gains", |s| s.band_gains[7] = 0.0),
        (Mode::Bands, "cutoff", |s| s.stages = without(s.mode, |stages| stages.cutoff = false)),
        (Mode::Bands, "colour", |s| {
            s.stages = without(s.mode, |stages| stages.colour_decay = false)
        }),
        (Mode::Contrast, "luminance", |s| s.luminance_cd_m2 = 1.0),
        (Mode::Contrast, "thresholds", |s| {
            s.stages = without(s.mode, |stages| stages.thresholds = false)
        }),
        (Mode::Glance, "crowding", |s| {
            s.stages = without(s.mode, |stages| stages.crowding = false)
        }),
        (Mode::Glance, "jacobian", |s| {
            s.stages = without(s.mode, |stages| stages.jacobian = false)
        }),
        (Mode::Glance, "a", |s| s.cmf_a_deg = 0.1),
        (Mode::Glance, "seed", |s| s.seed = 1),
        (Mode::Displace, "displacement", |s| {
            s.stages = without(s.mode, |stages| stages.displacement = false)
        }),
        (Mode::Displace, "jacobian", |s| {
            s.stages = without(s.mode, |stages| stages.jacobian = false)
        }),
        (Mode::Displace, "seed", |s| s.seed = 1),
        (Mode::Displace, "step", |s| s.sector_step = 0.1),
        (Mode::Texture, "synthesis", |s| {
            s.stages = without(s.mode, |stages| stages.synthesis = false)
        }),
        (Mode::Texture, "seed", |s| s.seed = 1),
        (Mode::Mip, "a", |s| s.cmf_a_deg = 1.0),
        (Mode::Mip, "display curve", |s| s.curve = Curve::Display),
        (Mode::Mip, "simple curve", |s| s.curve = Curve::Simple),
        (Mode::Mip, "level", |s| s.mip_level = Some(4.0)),
        (Mode::Sectors, "a", |s| s.cmf_a_deg = 1.0),
        (Mode::Sectors, "rect grid", |s| s.grid = Grid::Rect),
        (Mode::Sectors, "polar grid", |s| s.grid = Grid::Polar),
        (Mode::Sectors, "step", |s| s.sector_step = 0.1),
    ];
    let mut input = crop_imm(&page(), 0, 100, 700, 320).to_image();
    input.enumerate_pixels_mut().filter(|(x, ..)| *x < 30).for_each(|(.., pixel)| pixel[3] = 0);
    for renderer in both() {
        for changes in changes.chunk_by(|one, next| one.0 == next.0) {
            let usual = settings(changes[0].0, |settings| settings.viewing = Viewing::Ppd(60.0));
            let before = render(renderer, &input, &usual, [600.0, 100.0]);
            for &(which, name, change) in changes {
                let mut changed = usual.clone();
                change(&mut changed);
                let after = render(renderer, &input, &changed, [600.0, 100.0]);
                assert!(
                    share_differing(&before, &after, BACK_ENDS_DIFFER) > 0.005,
                    "{name} in {which}"
                );
            }
        }
    }
}

#[test]
fn colour_under_transparent_pixels_never_shows() {
    let hidden = image::RgbaImage::from_fn(200, 100, |x, _| {
        image::Rgba(if x % 7 < 3 { [0, 255, 0, 0] } else { [255; 4] })
    });
    for renderer in both() {
        let seen = render(renderer, &hidden, &Settings::default(), [0.0, 0.0]);
        assert_eq!(seen, painted(200, 100, |_, _| [255; 3]));
    }
}
