//! Colour decay.

use askance::Mode;
use askance_model::colour::{decode_srgb, to_oklab, to_opponent};
use askance_model::csf::Channel;
use askance_validate::grating::Grating;
use image::Rgba;

use crate::support::*;

const RED: [u8; 3] = [217, 43, 43];
const NAVY: [u8; 3] = [20, 40, 75];

fn redness(pixel: Rgba<u8>) -> f32 {
    to_opponent([0, 1, 2].map(|channel| decode_srgb(f32::from(pixel[channel]) / 255.0)))[1]
}

#[test]
fn red_green_fades_before_blue_yellow_as_castle_csf_says() {
    for renderer in both() {
        for r in [5.0, 10.0, 20.0] {
            let gain = |channel| {
                let grating =
                    Grating { channel, frequency_cpd: 1.5, contrast: 0.05, eccentricity_deg: r };
                grating.response(renderer, &mode(Mode::Bands)).unwrap().gain
            };
            let [grey, red_green, blue_yellow] = Channel::ALL.map(gain);
            assert!(red_green < 0.85 * blue_yellow && blue_yellow < grey);
            let expected = 10_f64.powf(-0.0591402 * r / 2.0);
            assert!(
                (red_green / grey - expected).abs() < 0.02,
                "{} for {expected} at {r}°",
                red_green / grey
            );
        }
    }
}

#[test]
fn greys_stay_grey_even_beside_colour() {
    let input =
        painted(500, 200, |x, y| if x < 100 { RED } else { [scrambled(x / 3, y / 3) as u8; 3] });
    for renderer in both() {
        let seen = render(renderer, &input, &mode(Mode::Bands), [-400.0, 100.0]);
        for (_, _, pixel) in seen.enumerate_pixels().filter(|&(x, ..)| x > 115) {
            assert!(
                pixel[0].abs_diff(pixel[1]) <= 1 && pixel[2].abs_diff(pixel[1]) <= 1,
                "{pixel:?}"
            );
        }
    }
}

#[test]
fn small_things_lose_colour_and_large_fields_keep_it() {
    for renderer in both() {
        let kept = |radius: f64| {
            let inside =
                |x: u32, y: u32| (f64::from(x) - 320.0).hypot(f64::from(y) - 320.0) < radius;
            let disc = painted(640, 640, |x, y| if inside(x, y) { RED } else { [128; 3] });
            let seen = render(renderer, &disc, &mode(Mode::Bands), [320.0 - 25.0 * 45.0, 320.0]);
            redness(seen[(320, 320)]) / redness(disc[(320, 320)])
        };
        let [small, middling, large] = [15.0, 45.0, 225.0].map(kept);
        assert!(
            small < 0.35 && small + 0.1 < middling && large > 0.99,
            "{small}, {middling}, {large}"
        );
    }
}

#[test]
fn a_flat_banner_has_one_colour_in_the_fovea_and_beside_it() {
    for renderer in both() {
        for colour in [[66, 133, 244], [244, 140, 66], [52, 168, 83]] {
            let input =
                painted(500, 400, |_, y| if y.abs_diff(200) < 45 { colour } else { [255; 3] });
            let seen = render(renderer, &input, &mode(Mode::Glance), [250.0, 200.0]);
            let beside = seen[(400, 200)];
            assert!(
                (0..3).all(|it| beside[it].abs_diff(colour[it]) <= 3),
                "{beside:?} for {colour:?}"
            );
        }
    }
}

#[test]
fn a_dark_box_on_a_lighter_bar_keeps_its_hue() {
    let (bar, dark) = ([32, 38, 84], [22, 27, 60]);
    let is_box = |x: u32, y: u32| x.abs_diff(250) < 100 && y.abs_diff(150) < 18;
    let input = painted(500, 300, |x, y| match y {
        _ if is_box(x, y) => dark,
        110..200 => bar,
        _ => [117; 3],
    });
    let hue = |pixel: Rgba<u8>| {
        let [_, a, b] = to_oklab([0, 1, 2].map(|it| decode_srgb(f32::from(pixel[it]) / 255.0)));
        b.atan2(a).to_degrees()
    };
    for renderer in both() {
        let seen = render(renderer, &input, &mode(Mode::Glance), [-150.0, 150.0]);
        let turn = hue(seen[(250, 150)]) - hue(input[(250, 150)]);
        assert!(turn.abs() < 6.0, "{turn}°");
    }
}

#[test]
fn a_red_button_on_navy_has_no_halo_and_no_rim() {
    let distance =
        |x: u32, y: u32| x.abs_diff(300).saturating_sub(60).max(y.abs_diff(200).saturating_sub(20));
    let input = painted(600, 400, |x, y| if distance(x, y) == 0 { RED } else { NAVY });
    for renderer in both() {
        let seen = render(renderer, &input, &mode(Mode::Bands), [300.0 - 15.0 * 45.0, 200.0]);
        let centre = redness(seen[(300, 200)]);
        assert!(centre < 0.7 * redness(input[(300, 200)]), "the button did not fade");
        for (x, y, &pixel) in seen.enumerate_pixels() {
            assert!(redness(pixel) < 1.1 * centre, "a rim at ({x}, {y})");
            // Plain blur at this eccentricity reaches 12 pixels.
            let untouched = (0..3).all(|channel| pixel[channel].abs_diff(NAVY[channel]) <= 1);
            assert!(distance(x, y) <= 12 || untouched, "a halo at ({x}, {y}): {pixel:?}");
        }
    }
}
