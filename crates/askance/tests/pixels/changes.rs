//! A picture that changes in part, and a gaze that moves on, give what preparing afresh does.

use askance::{Mode, Observer, Region, Settings, Viewing};
use image::RgbaImage;
use image::imageops::{crop_imm, replace};
use proptest::prelude::*;

use crate::support::*;

const WIDTH: u32 = 900;
const HEIGHT: u32 = 700;

/// With the part at `[x, y, width, height]` taken from `from` in the whole page.
fn changed(image: &RgbaImage, [x, y, width, height]: [u32; 4], from: [u32; 2]) -> RgbaImage {
    let (mut changed, page) = (image.clone(), page());
    replace(&mut changed, &*crop_imm(&page, from[0], from[1], width, height), x.into(), y.into());
    changed
}

fn part_of_page() -> RgbaImage {
    crop_imm(&page(), 0, 0, WIDTH, HEIGHT).to_image()
}

fn any_settings() -> impl Strategy<Value = Settings> {
    let modes = prop_oneof![4 => Just(Mode::Glance), 1 => Just(Mode::Bands)];
    let viewings = [4.0, 12.0, 12.0, 20.0, 20.0, 45.0, 130.0].map(Viewing::Ppd);
    let viewings =
        prop::sample::select([&viewings[..], &[Viewing::screen(30.0, [900, 700], 30.0)]].concat());
    (modes, viewings, 0..4).prop_map(|(mode, viewing, observer)| {
        settings(mode, |settings| {
            settings.viewing = viewing;
            if observer == 0 {
                settings.observer =
                    Observer::measured(&[[-9.0, 9.0, 20.0], [9.0, -9.0, 3.0]]).unwrap();
            }
        })
    })
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn small_changes_give_what_a_new_picture_does(
        settings in any_settings(),
        gaze in [0.0..900.0, 0.0..700.0],
        changes in prop::collection::vec(([0..WIDTH, 0..HEIGHT, 1..120_u32, 1..60_u32], [0..1000_u32, 0..500_u32]), 3),
    ) {
        let (mut input, mut output) = (part_of_page(), part_of_page());
        let mut prepared = CPU.prepare(&picture(&input), &settings).unwrap();
        prepared.render_over(gaze, &mut output).unwrap();
        for (part, from) in changes {
            input = changed(&input, part, from);
            prepared.update(&picture(&input)).unwrap();
            prepared.render_over(gaze, &mut output).unwrap();
        }
        let afresh = render(&CPU, &input, &settings, gaze);
        prop_assert!(largest_difference(&output, &afresh) <= 1);
        prop_assert!(prepared.render(gaze).unwrap() == *afresh);
    }
}

/// One step of a live page.
#[derive(Clone, Debug)]
enum Step {
    /// By so many rows, under a header of so many.
    Scroll(i32, u32),
    Change(Vec<([u32; 4], [u32; 2])>),
    Look([f64; 2]),
}

fn any_step() -> impl Strategy<Value = Step> {
    let part = ([0..600_u32, 0..400_u32, 1..120_u32, 1..60_u32], [0..1000_u32, 0..500_u32]);
    prop_oneof![
        (-90..90, prop_oneof![Just(0), 1..50_u32])
            .prop_map(|(rows, header)| Step::Scroll(rows, header)),
        prop::collection::vec(part, 1..5).prop_map(Step::Change),
        [0.0..600.0, 0.0..400.0].prop_map(Step::Look),
    ]
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn scrolls_scattered_changes_and_a_moving_loss_give_what_a_new_picture_does(
        ppd in prop::sample::select(vec![20.0, 45.0, 45.0, 130.0]),
        observer in prop::sample::select(vec!["typical", "typical", "deuteranopia", "central-scotoma:2", "hemianopia:left"]),
        steps in prop::collection::vec(any_step(), 4),
    ) {
        let settings = settings(Mode::Glance, |it| {
            (it.viewing, it.observer) = (Viewing::Ppd(ppd), observer.parse().unwrap());
        });
        let (page, mut top, mut gaze) = (page(), 200_u32, [300.0, 200.0]);
        let mut input = crop_imm(&page, 0, top, 601, 403).to_image();
        let (mut prepared, mut output) = (CPU.prepare(&picture(&input), &settings).unwrap(), input.clone());
        for step in steps {
            match step {
                Step::Scroll(rows, header) => {
                    top = top.saturating_add_signed(rows).min(490);
                    replace(&mut input, &*crop_imm(&page, 0, top + header, 601, 403 - header), 0, header.into());
                }
                Step::Change(parts) => {
                    input = parts.into_iter().fold(input, |input, (part, from)| changed(&input, part, from));
                }
                Step::Look(point) => gaze = point,
            }
            prepared.update(&picture(&input)).unwrap();
            prepared.render_over(gaze, &mut output).unwrap();
            prop_assert!(largest_difference(&output, &render(&CPU, &input, &settings, gaze)) <= 1);
        }
        prop_assert!(prepared.render(gaze).unwrap() == *render(&CPU, &input, &settings, gaze));
    }
}

#[test]
fn a_gpu_that_keeps_what_a_gaze_leaves_alone_gives_what_a_fresh_one_does() {
    let input = crop_imm(&page(), 0, 100, 700, 330).to_image();
    for (ppd, observer) in [(45.0, "typical"), (130.0, "typical"), (20.0, "central-scotoma:2")] {
        let settings = settings(Mode::Glance, |it| {
            (it.viewing, it.observer) = (Viewing::Ppd(ppd), observer.parse().unwrap());
        });
        let mut prepared = GPU.prepare(&picture(&input), &settings).unwrap();
        for (step, gaze) in
            [[90.0, 60.0], [600.0, 120.0], [330.0, 70.0], [340.0, 130.0]].into_iter().enumerate()
        {
            if step == 2 {
                prepared.render_region([100.0, 140.0], Region::new(70, 110, 90, 50)).unwrap();
            }
            assert!(
                prepared.render(gaze).unwrap() == *render(&GPU, &input, &settings, gaze),
                "{ppd}, {step}"
            );
        }
    }
}

#[test]
fn faint_changes_add_up_and_colour_reaches_its_neighbours() {
    // A panel slowly takes a colour, which then counts as the surround's for the button beside it.
    let page = |step: u8| {
        painted(700, 400, |x, y| match (x, y) {
            (100..260, 120..280) => [255 - step / 4, 255 - 2 * step, 255 - 2 * step],
            (380..420, 190..210) => [217, 43, 43],
            _ => [255; 3],
        })
    };
    let (settings, gaze) = (mode(Mode::Bands), [-600.0, 200.0]);
    let (mut prepared, mut output) = (CPU.prepare(&picture(&page(0)), &settings).unwrap(), page(0));
    for step in (0..=100).step_by(4) {
        prepared.update(&picture(&page(step))).unwrap();
        prepared.render_over(gaze, &mut output).unwrap();
    }
    assert!(largest_difference(&output, &render(&CPU, &page(100), &settings, gaze)) <= 1);
}

#[test]
fn a_small_change_renders_a_small_part_and_none_renders_nothing() {
    let (old, gaze) = (part_of_page(), [450.0, 350.0]);
    let settings = mode(Mode::Glance);
    let (mut prepared, mut output) = (CPU.prepare(&picture(&old), &settings).unwrap(), old.clone());
    let mut share_rendered = |input: &RgbaImage, gaze| {
        prepared.update(&picture(input)).unwrap();
        let part = prepared.render_over(gaze, &mut output).unwrap();
        (part.width * part.height) as f64 / f64::from(WIDTH * HEIGHT)
    };
    let new = changed(&old, [400, 300, 40, 20], [60, 160]);
    assert_eq!([share_rendered(&old, gaze), share_rendered(&old, gaze)], [1.0, 0.0]);
    let share = share_rendered(&new, gaze);
    assert!(0.0 < share && share < 0.4, "{share}");
    assert_eq!(share_rendered(&new, [0.0; 2]), 1.0);
}

#[test]
fn every_mode_takes_a_change_between_regions_and_seeds() {
    let old = crop_imm(&page(), 0, 0, 400, 300).to_image();
    let (new, gaze) = (changed(&old, [150, 170, 90, 40], [60, 160]), [200.0, 150.0]);
    for renderer in both() {
        for &mode in Mode::ALL {
            let mut settings = settings(mode, |it| it.viewing = Viewing::Ppd(12.0));
            let (mut prepared, mut output) =
                (renderer.prepare(&picture(&old), &settings).unwrap(), old.clone());
            prepared.render_over(gaze, &mut output).unwrap();
            prepared.update(&picture(&new)).unwrap();
            prepared.render_region([10.0, 10.0], Region::new(0, 0, 20, 20)).unwrap();
            for seed in [0, 1] {
                settings.seed = seed;
                prepared.reseed(seed);
                prepared.render_over(gaze, &mut output).unwrap();
                assert!(output == render(renderer, &new, &settings, gaze), "{mode}, seed {seed}");
            }
        }
    }
}
