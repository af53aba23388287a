//! From the screen to the picture, and the gaze at each moment.

use askance_gaze::{Options, Track, TrackError};

use crate::{read_with, stays, trial};

fn placed(
    gaze: &str,
    screen: Option<[u32; 2]>,
    picture: [u32; 2],
    placement: &str,
) -> Result<Track, TrackError> {
    let recording =
        read_with(format!("t,x,y\n0,{gaze}"), Options { resolution: screen, ..Options::default() });
    recording.unwrap().trials[0].on_picture(picture, placement.parse().ok(), |_| 45.0)
}

#[test]
fn each_placement_maps_the_screen_its_own_way() {
    let gaze = |placement| {
        placed("640,720", Some([2560, 1440]), [1280, 360], placement).unwrap().gaze_at(0.0)
    };
    assert_eq!(
        ["Center", "", "fit", "stretch", "600,700,640x180"].map(gaze),
        [[0.0, 180.0], [320.0, 180.0], [320.0, 180.0], [320.0, 180.0], [80.0, 40.0]]
    );
    let top = |placement| {
        placed("640,360", Some([2560, 1440]), [1280, 360], placement).unwrap().gaze_at(0.0)[1]
    };
    assert_eq!(["fit", "stretch"].map(top), [0.0, 90.0]);
    assert!(placed("1,2", None, [9, 9], "0,0,90x45").unwrap().mapping.contains("out of shape"));
    assert!(matches!(placed("1,2", None, [9, 9], "centre"), Err(TrackError::NoScreen)));
}

#[test]
fn a_screenshot_at_twice_the_screens_size_is_fitted() {
    let track = placed("720,450", Some([1440, 900]), [2880, 1800], "").unwrap();
    assert_eq!((track.gaze_at(0.0), track.picture_per_screen_pixel), ([1440.0, 900.0], Some(2.0)));
    assert!(track.mapping.starts_with("fitted and centred, 1440x900 at 0,0"), "{}", track.mapping);
    assert_eq!(track.share_off_picture, 0.0);
}

#[test]
fn a_gaze_off_the_picture_is_kept_and_counted() {
    let track = placed("-233,1190", None, [800, 600], "").unwrap();
    assert_eq!((track.gaze_at(0.0), track.share_off_picture), ([-233.0, 1190.0], 1.0));
}

#[test]
fn the_gaze_is_held_through_a_blink_and_the_lids_drag() {
    let table = stays(&[
        (100, "300,200"),
        (100, "302,200"),
        (30, "300,900"),
        (150, ","),
        (30, "600,900"),
        (200, "600,400"),
    ]);
    let track = trial(table).on_picture([800, 600], None, |_| 45.0).unwrap();
    let times = [-50.0, 150.0, 210.0, 300.0, 390.0, 410.0, 9000.0];
    assert_eq!(
        times.map(|time| track.gaze_at(time)[0]),
        [300.0, 302.0, 302.0, 302.0, 302.0, 600.0, 600.0]
    );
    assert_eq!(
        times.map(|time| track.steady_gaze_at(time)[0]),
        [301.0, 301.0, 301.0, 301.0, 301.0, 600.0, 600.0]
    );
}
