//! Several gazes in one picture.

use askance::{Mode, Viewing};
use proptest::prelude::*;

use crate::support::{both, mode, noise, picture, seeded, settings};

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn each_pixel_is_seen_from_the_nearest_gaze(gazes in prop::collection::vec([-50.0..250.0, -50.0..150.0], 1..6)) {
        let (image, settings) = (noise(201, 97), settings(Mode::Bands, |it| it.viewing = Viewing::Ppd(10.0)));
        for renderer in both() {
            let mut prepared = renderer.prepare(&picture(&image), &settings).unwrap();
            let alone: Vec<_> = gazes.iter().map(|&gaze| prepared.render(gaze).unwrap()).collect();
            for (index, pixel) in prepared.render_nearest(&gazes).unwrap().chunks(4).enumerate() {
                let (x, y) = ((index % 201) as f64 + 0.5, (index / 201) as f64 + 0.5);
                let distance = |gaze: usize| (gazes[gaze][0] - x).hypot(gazes[gaze][1] - y);
                let nearest = (0..gazes.len()).min_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap();
                prop_assert_eq!(pixel, &alone[nearest][4 * index..][..4]);
            }
        }
    }
}

#[test]
fn no_gaze_or_a_bad_one_is_an_error() {
    for renderer in both() {
        let mut prepared = renderer.prepare(&picture(&noise(8, 8)), &mode(Mode::Mip)).unwrap();
        assert!(prepared.render_nearest(&[]).unwrap_err().to_string().contains("number of gazes"));
        assert!(prepared.render_nearest(&[[1.0, 1.0], [f64::NAN, 1.0]]).is_err());
    }
}
