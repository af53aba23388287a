//! Whether a change is noticed.

use askance_engine::{Layout, Picture, Settings};
use askance_judge::{ChangeVerdict, Difference, Watcher};

const SIZE: [usize; 2] = [1400, 200];

/// From so many degrees to the left of a ring `width` pixels wide, round a box of 100 by 36.
fn ring(grounds: [[u8; 3]; 2], width: usize, observer: &str, degrees: f64) -> ChangeVerdict {
    let is_on = |at: usize| {
        let (x, y) = (at % SIZE[0], at / SIZE[0]);
        let is_within =
            |by: usize| (1250 - by..1350 + by).contains(&x) && (80 - by..116 + by).contains(&y);
        is_within(width) && !is_within(0)
    };
    let pixels = [0, 1].map(|after| {
        (0..SIZE[0] * SIZE[1])
            .flat_map(|at| grounds[after & usize::from(is_on(at))])
            .collect::<Vec<u8>>()
    });
    let [before, after] =
        pixels.each_ref().map(|it| Picture::new(it, SIZE[0], SIZE[1], Layout::Rgb).unwrap());
    let mut settings = Settings::default();
    settings.observer = observer.parse().unwrap();
    let change = Watcher::new(SIZE, &settings)
        .unwrap()
        .change(&Difference::new(&before, &after).unwrap(), None);
    change.unwrap().unwrap().verdict([1250.0 - 45.0 * degrees, 98.0]).unwrap()
}

#[test]
fn strong_rings_are_noticed_from_ten_degrees_and_pale_ones_not_from_two() {
    let (white, dark) = ([255; 3], [18; 3]);
    for (colours, width) in
        [([white, [16; 3]], 2), ([white, [194, 219, 254]], 4), ([dark, white], 2)]
    {
        assert!(ring(colours, width, "typical", 10.0).noticed > 0.5, "{colours:?}");
    }
    for colours in [[white, [241, 243, 245]], [dark, [22; 3]]] {
        assert!(ring(colours, 1, "typical", 2.0).noticed < 0.5, "{colours:?}");
    }
}

#[test]
fn no_distance_age_or_loss_makes_a_change_easier() {
    let mut seed = 3u32;
    let mut level = || {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (seed >> 24) as u8
    };
    for _ in 0..6 {
        let (colours, width) = (
            [[level(), level(), level()], [level(), level(), level()]],
            1 + usize::from(level() % 4),
        );
        let times = |observer, degrees| ring(colours, width, observer, degrees).times_threshold;
        let typical = [2.0, 8.0, 20.0].map(|degrees| times("typical", degrees));
        assert!(
            typical.is_sorted_by(|near, far| near >= far) && typical[0] > typical[2],
            "{colours:?}: {typical:?}"
        );
        assert!(times("age-80", 8.0) <= 1.02 * typical[1], "{colours:?}");
        assert_eq!(
            [times("tunnel:10", 20.0), times("hemianopia:right", 8.0), times("magnifier:4", 8.0)],
            [0.0; 3]
        );
    }
}

#[test]
fn a_change_of_hue_alone_is_lost_on_a_dichromat() {
    let times =
        |observer| ring([[110, 140, 40], [200, 100, 45]], 12, observer, 2.0).times_threshold;
    assert!(
        times("deuteranopia") < times("typical") / 3.0,
        "{} {}",
        times("deuteranopia"),
        times("typical")
    );
}
