//! Look-alikes of what Data Viewer, SMI, BIDS and jsPsych export.

use askance_gaze::{Eye, Options, Placement, Rect};

use crate::{assert_warns, read, read_with, refused, rows, samples, tabbed, trial};

#[test]
fn data_viewers_fixation_report() {
    let recording = read(tabbed(
        "RECORDING_SESSION_LABEL|TRIAL_LABEL|CURRENT_FIX_START|CURRENT_FIX_END|CURRENT_FIX_X_OTHER|CURRENT_FIX_X|CURRENT_FIX_Y|NEXT_FIX_X|face
        ada|Trial: 1|7|207|.|892,10|564,20|962,00|a.jpg
        ada|Trial: 1|250|450|.|962,00|551,50|.|a.jpg
        ada|Trial: 2|7|207|.|10,00|20,00|.|b.jpg
        bo|Trial: 2|7|207|.|30,00|40,00|.|b.jpg",
    ));
    assert_eq!(
        (recording.format, recording.trials.len(), recording.participants()),
        ("a Data Viewer fixation report", 3, 2)
    );
    assert_eq!(
        rows(&recording.trials[0].fixations),
        [[892.1, 564.2, 7.0, 200.0], [962.0, 551.5, 250.0, 200.0]]
    );
    assert_eq!(recording.trials[2].describe(), r#"participant 2, "b.jpg", "Trial: 2", 0.2 s"#);
    refused(
        tabbed("TRIAL_LABEL|CURRENT_SAC_START_X|CURRENT_SAC_START_Y\n1|2|3"),
        &["export a fixation report"],
    );
}

#[test]
fn data_viewers_sample_report() {
    let text = tabbed(
        "RECORDING_SESSION_LABEL|TRIAL_INDEX|TIMESTAMP|AVERAGE_GAZE_X|AVERAGE_GAZE_Y|LEFT_GAZE_X|LEFT_GAZE_Y|LEFT_IN_BLINK|RIGHT_GAZE_X|RIGHT_GAZE_Y|SAMPLE_MESSAGE
        ada|1|5000.00|20|30|10|20|0|30|40|.
        ada|1|5002.00|.|.|.|.|.|30|40|beep;SYNCTIME
        ada|1|5004.00|.|.|10|900|1|.|.|.",
    );
    let both = trial(&text);
    assert_eq!(samples(&both), [(0.0, Some([20.0, 30.0])), (2.0, Some([30.0, 40.0])), (4.0, None)]);
    assert_eq!(both.onset.unwrap().time_ms, 2.0);
    let left = read_with(text, Options { eye: Some(Eye::Left), ..Options::default() }).unwrap();
    assert_eq!(samples(&left.trials[0])[..2], [(0.0, Some([10.0, 20.0])), (2.0, None)]);
}

#[test]
fn smi_samples_are_split_by_the_messages_that_name_pictures() {
    let recording = read(tabbed(
        "## [iView]
        ## Subject:|Ada
        ## Calibration Area:|1600|1200
        ##
        Time|Type|Trial|L Raw X [px]|L Raw Y [px]|L POR X [px]|L POR Y [px]|R POR X [px]|R POR Y [px]|Stimulus
        1000000|MSG|1|# Message: a b.png
        1000000|SMP|1|1|1|10.00|20.00|30.00|40.00|-
        1004000|MSG|1|# Message: beep
        1004000|SMP|1|1|1|-3.30|0.00|30.00|40.00|-
        1008000|SMP|1|1|1|0.00|0.00|0.00|0.00|-
        1010000|MSG|1|# Message: c.avi
        1012000|SMP|1|1|1|50.00|60.00|50.00|60.00|-
        1016000|SMP|2|1|1|70.00|80.00|70.00|80.00|-
        1018000|MSG|2|# Message: d.png
        1020000|SMP|2|1|1|70.00|80.00|70.00|80.00|-",
    ));
    let [first, second, third] = &recording.trials[..] else { panic!("{recording:?}") };
    assert_eq!(samples(first), [(0.0, Some([20.0, 30.0])), (4.0, Some([30.0, 40.0])), (8.0, None)]);
    assert_eq!([first, second].map(|it| it.stimulus.as_deref().unwrap()), ["a b.png", "c.avi"]);
    assert_eq!(
        (third.stimulus.as_deref(), third.onset.as_ref().unwrap().time_ms),
        (Some("d.png"), 2.0)
    );
    assert_eq!((second.screen, &recording.warnings[..]), (Some([1600, 1200]), &[][..]));
}

#[test]
fn smi_events_with_either_separator() {
    let text = "[BeGaze]
        Table Header for Fixations:
        Event Type|Trial|Number|Start|End|Duration|Location X|Location Y
        UserEvent|1|1|900000|# Message: a.png
        Saccade L|1|1|950000|1000000|50000|1|2|3|4
        Fixation L|1|1|1000000|1200000|200000|10.5|20
        Fixation R|1|1|1000000|1200000|200000|30.5|40";
    for text in [tabbed(text), tabbed(text).replace('\t', ",")] {
        let right =
            read_with(&text, Options { eye: Some(Eye::Right), ..Options::default() }).unwrap();
        assert_eq!(rows(&right.trials[0].fixations), [[30.5, 40.0, 0.0, 200.0]]);
        assert_warns(&right, "left out 1 fixation of the other eye");
        assert_eq!(trial(text).on_picture([99, 99], None, |_| 45.0).unwrap().fixations.len(), 1);
    }
}

#[test]
fn begazes_tables() {
    let raw = trial(tabbed(
        "RecordingTime [ms]|Trial|Stimulus|Participant|Category Group|Category Right|Point of Regard Right X [px]|Point of Regard Right Y [px]
        100.0|Trial001|a.png|Ada|Information|Separator|-|-
        104.0|Trial001|a.png|Ada|Eye|Fixation|10|20
        108.0|Trial001|a.png|Ada|Eye|Blink|10|900",
    ));
    assert_eq!(samples(&raw), [(0.0, Some([10.0, 20.0])), (4.0, None)]);
    for text in [
        "Start Time [ms]|End Time [ms]|Fixation Start [ms]|Fixation Duration [ms]|Position X|Position Y\n0|9000|100|200|10|20\n0|9000|400|200|30|40",
        "Category|Event Start Trial Time [ms]|Event Duration [ms]|Fixation Position X [px]|Fixation Position Y [px]\nFixation|100|200|10|20\nSaccade|300|100|-|-\nFixation|400|200|30|40",
    ] {
        assert_eq!(
            rows(&trial(tabbed(text)).fixations),
            [[10.0, 20.0, 100.0, 200.0], [30.0, 40.0, 400.0, 200.0]]
        );
    }
}

#[test]
fn bids_inherits_its_sidecars() {
    let set = tempfile::tempdir().unwrap();
    let table = "sub-01/beh/sub-01_task-look_recording-eye1_physio.tsv";
    std::fs::create_dir_all(set.path().join("sub-01/beh")).unwrap();
    for (name, text) in [
        ("dataset_description.json", "{}"),
        (
            "task-look_physio.json",
            r#"{"Columns": ["timestamp", "x_coordinate", "y_coordinate"], "timestamp": {"Units": "ms"}}"#,
        ),
        ("task-other_physio.json", r#"{"Columns": ["cardiac"]}"#),
        (
            "task-look_events.json",
            r#"{"StimulusPresentation": {"ScreenResolution": [800, 600], "ScreenOrigin": ["bottom", "left"]}}"#,
        ),
        (&table.replace(".tsv", ".json"), r#"{"timestamp": {"Units": "s"}}"#),
        (table, "1\t200\t450\n2\tn/a\tn/a\n"),
    ] {
        std::fs::write(set.path().join(name), text).unwrap();
    }
    let recording = askance_gaze::read(&set.path().join(table), &Options::default()).unwrap();
    assert_eq!(samples(&recording.trials[0]), [(0.0, Some([200.0, 150.0])), (1000.0, None)]);
}

#[test]
fn jspsych_finds_the_picture_and_its_place() {
    let recording = read(
        r##"[{"trial_index": 0, "stimulus": "<p>Welcome</p>", "webgazer_data": []},
        {"webgazer_data": [{"x": 5, "y": 6, "t": 3}], "trial_index": 1, "stimulus": "<img src='img/a.png'>",
         "webgazer_targets": {"#jspsych-image-keyboard-response-stimulus": {"x": 1, "y": 2, "left": 1, "top": 2, "width": 30, "height": 40}}}]"##,
    );
    assert_eq!(recording.trials[0].describe(), r#"participant 1, "img/a.png", "1", 0.0 s"#);
    assert_eq!(
        recording.trials[0].media,
        Some(Placement::At(Rect { corner: [1.0, 2.0], size: [30.0, 40.0] }))
    );
    assert_warns(&recording, "left out 1 trial with no gaze");
}

#[test]
fn a_webcams_noise_does_not_hide_its_fixations() {
    // Up to 60 pixels either way, which is over a degree.
    let noise = |key: u32| {
        f64::from(key.wrapping_mul(key).wrapping_mul(0x9e37_79b1) >> 24) * 120.0 / 255.0 - 60.0
    };
    let point = |n: u32| {
        format!(
            r#"{{"x": {}, "y": {}, "t": {}}}"#,
            200.0 + f64::from(n / 12 * 500) + noise(2 * n),
            300.0 + noise(2 * n + 1),
            33 * n
        )
    };
    let found = trial(format!(
        r#"[{{"webgazer_data": [{}]}}]"#,
        (0..36).map(point).collect::<Vec<_>>().join(",")
    ))
    .detect_fixations(45.0);
    assert_eq!(found.iter().map(|it| (it.x / 100.0).round()).collect::<Vec<_>>(), [2.0, 7.0, 12.0]);
}
