//! What must hold in every mode.

use askance::{Layout, Mode, Picture, Sample, Stages, Viewing};
use askance_model::colour::decode_srgb;
use proptest::prelude::*;

use crate::support::*;

#[test]
fn all_weights_at_one_return_the_input() {
    let input = noise(225, 127);
    for renderer in both() {
        for ppd in [2.0, 17.0, 45.0, 90.0, 400.0] {
            let all_kept = settings(Mode::Bands, |settings| {
                settings.stages = Some(Stages::default());
                settings.viewing = Viewing::Ppd(ppd);
            });
            let seen = render(renderer, &input, &all_kept, [-300.0, 40.0]);
            assert_eq!(largest_difference(&seen, &input), 0, "at {ppd} ppd");
        }
    }
}

fn fovea_is_exact<S: Sample + std::fmt::Debug>(sample: impl Fn(u64) -> S) {
    let samples: Vec<S> = (0..160 * 120 * 3).map(|index| sample(scrambled(index, 0))).collect();
    let picture = Picture::new(&samples, 160, 120, Layout::Rgb).unwrap();
    for renderer in both() {
        for settings in every_method(Viewing::Ppd(45.0)) {
            let seen = renderer.prepare(&picture, &settings).unwrap().render([70.0, 60.0]).unwrap();
            let mut changed_outside = 0;
            for (index, (seen, given)) in seen.chunks(4).zip(samples.chunks(3)).enumerate() {
                let r = ((index % 160) as f64 - 69.5).hypot((index / 160) as f64 - 59.5) / 45.0;
                assert!(r > 0.5 || &seen[..3] == given, "{seen:?} is not {given:?} at {r}°");
                changed_outside += usize::from(&seen[..3] != given);
            }
            assert!(changed_outside > 1000);
        }
    }
}

#[test]
fn the_fovea_is_exact_at_every_depth() {
    fovea_is_exact(|random| random as u8);
    fovea_is_exact(|random| random as u16);
    fovea_is_exact(|random| f32::from(random as u16) / 65535.0);
}

#[test]
fn fine_stripes_pool_in_linear_light() {
    let stripes = painted(320, 192, |x, _| [255 * (x % 2) as u8; 3]);
    for renderer in both() {
        // Texture puts fine detail back.
        for settings in
            every_method(Viewing::Ppd(45.0)).filter(|settings| settings.mode != Mode::Texture)
        {
            let seen = render(renderer, &stripes, &settings, [-900.0, -500.0]);
            let middle = image::imageops::crop_imm(&seen, 96, 64, 128, 64).to_image();
            assert!(largest_difference(&middle, &painted(128, 64, |_, _| [188; 3])) <= 1);
        }
    }
}

#[test]
fn nothing_shifts_at_odd_sizes() {
    let blob =
        painted(225, 127, |x, y| [255 * u8::from(x.abs_diff(171) < 4 && y.abs_diff(70) < 4); 3]);
    let levels = (1..=4)
        .map(|level| settings(Mode::Mip, |settings| settings.mip_level = Some(level.into())));
    let gaussians = (1..=9).map(|k| {
        settings(Mode::Bands, |settings| {
            settings.stages = Some(Stages::default());
            settings.band_gains[..k].fill(0.0);
        })
    });
    for (settings, renderer) in levels
        .chain(gaussians)
        .flat_map(|settings| both().map(move |renderer| (settings.clone(), renderer)))
    {
        let seen = render(renderer, &blob, &settings, [-100.0, 0.0]);
        let moment = |weight: &dyn Fn(u32, u32) -> u32| -> f32 {
            let light = |pixel: &image::Rgba<u8>| decode_srgb(f32::from(pixel[0]) / 255.0);
            seen.enumerate_pixels().map(|(x, y, pixel)| weight(x, y) as f32 * light(pixel)).sum()
        };
        let centre = [moment(&|x, _| x), moment(&|_, y| y)].map(|sum| sum / moment(&|_, _| 1));
        // A box filter can only place the blob at the centres of the cells that it touches.
        let cell = settings.mip_level.map_or(1.0, f64::exp2) as f32;
        let expected = [171.0_f32, 70.0].map(|middle| {
            (-3..=3)
                .map(|step| ((middle + step as f32) / cell).floor() * cell + (cell - 1.0) / 2.0)
                .sum::<f32>()
                / 7.0
        });
        assert!(
            (centre[0] - expected[0]).hypot(centre[1] - expected[1]) < 0.1,
            "{centre:?} for {settings:?}"
        );
    }
}

#[test]
fn a_new_picture_and_a_new_gaze_leave_no_trace_of_the_old() {
    let (old, new) =
        (noise(700, 300), image::imageops::crop_imm(&page(), 0, 0, 700, 300).to_image());
    for renderer in both() {
        for settings in every_method(Viewing::Ppd(20.0)) {
            let mut prepared = renderer.prepare(&picture(&old), &settings).unwrap();
            prepared.render([650.0, 250.0]).unwrap();
            prepared.update(&picture(&new)).unwrap();
            prepared.render([400.0, 20.0]).unwrap();
            let fresh = render(renderer, &new, &settings, [40.0, 50.0]);
            assert!(prepared.render([40.0, 50.0]).unwrap() == *fresh);
        }
    }
}

#[test]
fn a_new_seed_gives_what_preparing_with_it_does() {
    let (input, gaze) =
        (image::imageops::crop_imm(&page(), 900, 0, 400, 240).to_image(), [-200.0, 50.0]);
    for renderer in both() {
        for which in [Mode::Glance, Mode::Displace, Mode::Texture] {
            let mut prepared = renderer.prepare(&picture(&input), &mode(which)).unwrap();
            let first = prepared.render(gaze).unwrap();
            prepared.reseed(7);
            let second = pollster::block_on(prepared.render_async(gaze)).unwrap();
            let fresh = render(renderer, &input, &settings(which, |it| it.seed = 7), gaze);
            assert!(second != first && second == *fresh, "{which}");
        }
    }
}

#[test]
fn layouts_and_depths_give_the_same_picture() {
    let grey: Vec<u8> = (0..200 * 90).map(|index| scrambled(index / 5, 0) as u8).collect();
    let deep: Vec<u16> = grey.iter().flat_map(|&value| [u16::from(value) * 257; 3]).collect();
    let floats: Vec<f32> =
        grey.iter().map(|&value| f32::from(value) / 255.0).flat_map(|v| [v, v, v, 1.0]).collect();
    fn seen<S: Sample>(renderer: &askance::Renderer, samples: &[S], layout: Layout) -> Vec<S> {
        let picture = Picture::new(samples, 200, 90, layout).unwrap();
        renderer.prepare(&picture, &mode(Mode::Bands)).unwrap().render([0.0, 0.0]).unwrap()
    }
    for renderer in both() {
        let (narrow, wide) =
            (seen(renderer, &grey, Layout::Grey), seen(renderer, &deep, Layout::Rgb));
        for ((narrow, &wide), float) in
            narrow.into_iter().zip(&wide).zip(seen(renderer, &floats, Layout::Rgba))
        {
            assert!((f32::from(narrow) - 255.0 * float).abs() < 1.1);
            assert!((f32::from(wide) - 65535.0 * float).abs() < 1.1);
        }
        assert!(wide.iter().any(|sample| sample % 257 != 0), "16-bit output has only 8 bits");
    }
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn flat_stays_flat_to_its_borders(
        colour: [u8; 3],
        (width, height) in prop_oneof![Just((1, 1)), Just((225, 127)), (1..300_u32, 1..150_u32)],
        octaves in 1.0..9.9_f64,
        gaze in [-2000.0..2000.0_f64, -2000.0..2000.0],
    ) {
        let flat = painted(width, height, |_, _| colour);
        for renderer in both() {
            for settings in every_method(Viewing::Ppd(octaves.exp2())) {
                prop_assert_eq!(largest_difference(&render(renderer, &flat, &settings, gaze), &flat), 0);
            }
        }
    }
}
