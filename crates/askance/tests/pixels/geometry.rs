//! Sizes are in degrees, and cells lie where the model says.

use askance::{Backend, Curve, Grid, Mode, Viewing};
use askance_model::colour::{decode_srgb, encode_srgb};
use askance_validate::grating::Grating;
use askance_validate::light::Light;
use image::RgbaImage;

use crate::support::*;

fn halved(image: &RgbaImage) -> RgbaImage {
    let decoded: [f32; 256] = std::array::from_fn(|value| decode_srgb(value as f32 / 255.0));
    let (width, bytes) = (image.width(), image.as_raw());
    painted(width / 2, image.height() / 2, |x, y| {
        let light = |c: usize, part: u32| {
            decoded[usize::from(
                bytes[4 * ((2 * y + part / 2) * width + 2 * x + part % 2) as usize + c],
            )]
        };
        [0, 1, 2].map(|c| {
            (encode_srgb((0..4).map(|part| light(c, part)).sum::<f32>() / 4.0) * 255.0).round()
                as u8
        })
    })
}

#[test]
fn a_page_at_twice_the_density_gives_the_same_result() {
    let double = {
        let page = page();
        RgbaImage::from_fn(2880, 1800, |x, y| page[(x / 2, y / 2)])
    };
    let single = halved(&double);
    // `agreement` holds the GPU to the CPU at every density.
    for (renderer, which, least_db) in [
        (&CPU, Mode::Mip, 40.0),
        (&CPU, Mode::Sectors, 36.0),
        (&CPU, Mode::Bands, 44.0),
        (&CPU, Mode::Contrast, 40.0),
        (&GPU, Mode::Contrast, 40.0),
    ] {
        let at = |ppd| settings(which, |settings| settings.viewing = Viewing::Ppd(ppd));
        let expected = render(renderer, &single, &at(45.0), [400.0, 160.0]);
        let matching =
            |ppd| psnr(&halved(&render(renderer, &double, &at(ppd), [800.0, 320.0])), &expected);
        let right = matching(90.0);
        assert!(right > least_db, "{which}: {right} dB");
        // The physical curve depends only on distance in pixels.
        if which != Mode::Mip && renderer.backend() == Backend::Cpu {
            assert!(right > matching(45.0) + 3.0, "{which} matches at the wrong ppd");
        }
    }
}

/// In `glance` a letter's twin depends on its pixels, so it is the letters that can be read that must agree.
#[test]
fn a_page_at_twice_the_density_has_the_same_letters_legible() {
    let double = image::load_from_memory(include_bytes!("../../../viewer/example.png"))
        .unwrap()
        .into_rgba8();
    let legible = |input: &RgbaImage, ppd, gaze: [f64; 2]| {
        let glance = settings(Mode::Glance, |settings| settings.viewing = Viewing::Ppd(ppd));
        let mut prepared = CPU.prepare(&picture(input), &glance).unwrap();
        let gazes = [[1.0, 1.0], [0.5, 1.5], [2.66, 1.9]].map(|[x, y]| [gaze[0] * x, gaze[1] * y]);
        let counts = gazes.map(|gaze| {
            let fields = prepared.fields(gaze, prepared.whole()).unwrap();
            fields.features.iter().zip(&fields.legibility).map(|(a, b)| a * b).sum::<f32>()
        });
        counts.iter().sum::<f32>()
    };
    let expected = legible(&page(), 45.0, [400.0, 160.0]);
    let [right, wrong] = [90.0, 22.5].map(|ppd| legible(&double, ppd, [800.0, 320.0]) / expected);
    assert!((right - 1.0).abs() < 0.2 && (wrong - 1.0).abs() > 0.2, "{right} and {wrong}");
}

#[test]
fn a_screen_gives_true_angles() {
    // 10 pixels a centimetre, seen from 50 cm: 300 pixels from the centre is 30.96°, not 34.38°.
    let screen = Viewing::screen(100.0, [800, 600], 50.0);
    let input = noise(801, 41);
    for renderer in both() {
        let exact_up_to = |viewing| {
            let wide = settings(Mode::Mip, |settings| {
                (settings.viewing, settings.fovea_deg) = (viewing, 30.964)
            });
            let floats = Light::from_fn(801, 41, |x, y| {
                [f32::from(input[(x as u32, y as u32)][0]) / 300.0 + 0.1; 3]
            });
            let unchanged = floats
                .seen(
                    renderer,
                    &settings(Mode::Mip, |settings| settings.fovea_deg = 45.0),
                    [400.5, 20.5],
                )
                .unwrap();
            let seen = floats.seen(renderer, &wide, [400.5, 20.5]).unwrap();
            (0..400)
                .take_while(|step| seen.at(400 + step, 20) == unchanged.at(400 + step, 20))
                .last()
                .unwrap()
        };
        assert_eq!(exact_up_to(screen), 300);
        assert_eq!(exact_up_to(Viewing::Ppd(screen.ppd())), 270);
    }
}

#[test]
fn the_simple_curve_is_at_level_2_2_at_ten_degrees() {
    for renderer in both() {
        let gain =
            |settings| Grating::achromatic(2.0, 10.0).response(renderer, &settings).unwrap().gain;
        let at_level =
            |level| gain(settings(Mode::Mip, |settings| settings.mip_level = Some(level)));
        let on_curve = gain(settings(Mode::Mip, |settings| settings.curve = Curve::Simple));
        assert!(at_level(2.25) < on_curve && on_curve < at_level(2.15));
    }
}

#[test]
fn each_cell_shows_its_mean_and_is_about_a_sector_wide() {
    let input = Light::from_fn(400, 400, |x, y| {
        [0, 8, 16].map(|shift| f32::from((scrambled(x as u32, y as u32) >> shift) as u8) / 255.0)
    });
    let sector = 0.05 * (10.0 + 2.78) * 45.0;
    for renderer in both() {
        for (grid, sides) in [
            (Grid::Cortical, [1.0, 1.0]),
            (Grid::Rect, [32.0 / sector; 2]),
            (Grid::Polar, [1.0, 3.1]),
        ] {
            let sectors = settings(Mode::Sectors, |settings| settings.grid = grid);
            let seen = input.seen(renderer, &sectors, [200.0 - 450.0, 190.0]).unwrap();
            let cell: Vec<_> =
                (0..400 * 400).filter(|&index| seen.pixels[index] == seen.at(200, 200)).collect();
            let mean =
                cell.iter().map(|&index| input.pixels[index][0]).sum::<f32>() / cell.len() as f32;
            assert!((mean - seen.at(200, 200)[0]).abs() < 1e-4, "{grid}");
            let area = cell.len() as f64 / (sector * sector);
            assert!(
                (area / (sides[0] * sides[1]) - 1.0).abs() < 0.1,
                "{grid}: {area} square sectors"
            );
        }
    }
}
