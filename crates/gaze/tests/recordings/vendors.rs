//! Small look-alikes of each tracker's export.

use askance_gaze::{Eye, Placement, Rect};

use crate::{assert_warns, read, refused, rows, samples, tabbed, trial};

fn at(corner: [f64; 2], size: [f64; 2]) -> Option<Placement> {
    Some(Placement::At(Rect { corner, size }))
}

const ASC: &str = "** CONVERTED FROM ada.edf
    MSG|90 DISPLAY_COORDS 0 0 1919 1079
    MSG|95 TRIALID größe
    MSG|96 -3 !V IMGLOAD CENTER C:\\Ada\\a b.png 960 540 800 600
    START|100 |LEFT|RIGHT|SAMPLES|EVENTS
    SAMPLES|GAZE|LEFT|RIGHT|RATE|2000.00
    100.0|  10.0|  20.0| 300.0|  30.0|  40.0| 300.0|.....
    100.5|   .|   .|   0.0|  30.0|  40.0| 300.0|.....
    101.0|   .|   .|   0.0|   .|   .|   0.0|.....
    EFIX L   100|299|200|  10.0|  20.0|  300
    EFIX R   101|299|199|  30.0|  40.0|  300
    END|300 |SAMPLES|EVENTS
    MSG|400 TRIALID second
    MSG|401 GAZE_COORDS 0.00 0.00 1920.00 1080.00
    START|500 |RIGHT|SAMPLES|EVENTS
    500|  50.0|  60.0| 300.0| 127.0|...
    MSG|505 TRIALID third
    510|  70.0|  80.0| 300.0| 127.0|...";

#[test]
fn eyelink() {
    let text = tabbed(ASC);
    let latin: Vec<_> = text.chars().map(|letter| letter as u8).collect();
    assert_eq!(read(latin).trials.len(), 3);
    let recording = read(&text);
    let [first, second, third] = &recording.trials[..] else { panic!("{recording:?}") };
    assert_eq!(samples(first), [(0.0, Some([20.0, 30.0])), (0.5, Some([30.0, 40.0])), (1.0, None)]);
    assert_eq!(rows(&first.fixations), [[10.0, 20.0, 0.0, 200.0], [30.0, 40.0, 1.0, 199.0]]);
    assert_eq!(first.fixations[1].eye, Some(Eye::Right));
    assert_eq!(first.on_picture([800, 600], None, |_| 45.0).unwrap().fixations.len(), 1);
    assert_eq!(first.describe(), r#"participant 1, "a b.png", "größe", 0.0 s"#);
    assert_eq!(first.media, at([560.0, 240.0], [800.0, 600.0]));
    assert_eq!((samples(second), second.duration_ms), (vec![(0.0, Some([50.0, 60.0]))], 10.0));
    assert_eq!([first.screen, second.screen, third.screen], [Some([1920, 1080]); 3]);

    assert!(read(text.clone() + "511\t 70").warnings[0].contains("line 19"));
    refused(text.replace("SAMPLES\tGAZE", "SAMPLES\tHREF"), &["line 6", "HREF", "edf2asc"]);
    refused(text.replace("50.0", "5o.0"), &["line 16", "5o.0"]);
    let unnamed = read(text.replace("TRIALID", "NOTE"));
    assert_eq!(unnamed.trials.iter().map(|it| it.samples.len()).collect::<Vec<_>>(), [3, 2]);
}

#[test]
fn tobii_studio_2() {
    let recording = read(tabbed(
        "Participant: Ada
        Recording resolution: 1280 x 1024

        Timestamp|ValidityLeft|ValidityRight|FixationIndex|GazePointX|GazePointY|StimuliName|MediaWidth|MediaHeight|MediaPosX|MediaPosY|MappedFixationPointX|MappedFixationPointY|FixationDuration|
        100|0|4|0|141,5|50|a.jpg|1200|1024|40|0|||40|
        110|||||||||||||
        120|4|4|0|0|0|a.jpg|1200|1024|40|0|100|50|40|
        140|1|0|1|300|60|a.jpg|1200|1024|40|0|260|60|20|
        160|0|0|2|500|70|b.jpg|640|512|320|256|180|-186|20|",
    ));
    let [first, second] = &recording.trials[..] else { panic!("{recording:?}") };
    assert_eq!((recording.format, first.screen), ("Tobii Studio", Some([1280, 1024])));
    assert_eq!(
        samples(first),
        [(0.0, Some([141.5, 50.0])), (20.0, None), (40.0, Some([300.0, 60.0]))]
    );
    assert_eq!(rows(&first.fixations), [[140.0, 50.0, 0.0, 40.0], [300.0, 60.0, 40.0, 20.0]]);
    assert_eq!(rows(&second.fixations), [[500.0, 70.0, 0.0, 20.0]]);
    assert_eq!(second.media, at([320.0, 256.0], [640.0, 512.0]));
}

#[test]
fn tobii_studio_3() {
    let trial = trial(tabbed(
        "ParticipantName|RecordingResolution|MediaName|MediaPosX (ADCSpx)|MediaPosY (ADCSpx)|MediaWidth|MediaHeight|RecordingTimestamp|FixationIndex|GazeEventType|GazeEventDuration|FixationPointX (MCSpx)|FixationPointY (MCSpx)|GazePointX (ADCSmm)|GazePointY (ADCSmm)|GazePointX (ADCSpx)|GazePointY (ADCSpx)|ValidityLeft|ValidityRight
        Ada|1920 x 1080|a.png|320|0|1280|1080|8|1|Fixation|16|100|200|9,5|9,5|421|201|0|0
        Ada|1920 x 1080|a.png|320|0|1280|1080|16|1|Fixation|16|100|200|9,5|9,5|419|199|0|0
        Ada|1920 x 1080|a.png|320|0|1280|1080|24||Unclassified|8|||||||4|4",
    ));
    assert_eq!(
        samples(&trial),
        [(0.0, Some([421.0, 201.0])), (8.0, Some([419.0, 199.0])), (16.0, None)]
    );
    assert_eq!(
        (rows(&trial.fixations), trial.screen),
        (vec![[420.0, 200.0, 0.0, 16.0]], Some([1920, 1080]))
    );
}

#[test]
fn tobii_pro_lab_in_each_unit() {
    let table = |unit: &str, pixels: &str, duration: &str, per_ms: u32| {
        let [a, b, c, d] = [10, 20, 30, 40].map(|ms| ms * per_ms);
        let (ada, bo) = (
            "Ada|Ada 1|1080|1920|a.png|320|0|1280|1080",
            "Bo|Bo 1|1080|1920|a.png|320|0|1280|1080",
        );
        tabbed(&format!(
            "Recording timestamp{unit}|Sensor|Participant name|Recording name|Recording resolution height|Recording resolution width|Presented Stimulus name|Presented Media position X{pixels}|Presented Media position Y{pixels}|Presented Media width{pixels}|Presented Media height{pixels}|Gaze point X [MCS norm]|Gaze point Y [MCS norm]|Gaze point X{pixels}|Gaze point Y{pixels}|Eye movement type|{duration}|Eye movement type index|Fixation point X{pixels}|Fixation point Y{pixels}
            0||Ada|Ada 1|1080|1920
            {a}|Eye Tracker|{ada}|0,1|0,1|400|300|Fixation|20|1|401|301
            {a}|Mouse|{ada}|||||Fixation|20|1|401|301
            {b}|Eye Tracker|{ada}|||||Fixation|20|1|401|301
            {c}|Eye Tracker|{ada}|0,1|0,1|500|300|Saccade|10|2||
            {d}|Eye Tracker|{ada}|0,1|0,1|600|300|Fixation|10|2|601|301
            {a}|Eye Tracker|{bo}|0,1|0,1|700|300|Fixation|10|2|701|301"
        ))
    };
    let (old, new) = ("Gaze event duration", "Eye movement event duration [ms]");
    let latin = table(" [µs]", "", old, 1000).chars().map(|letter| letter as u8).collect();
    let forms = [
        table(" [ms]", " [DACS px]", new, 1),
        table(" [μs]", " [DACS px]", new, 1000),
        table("", "", old, 1),
        table("", "", old, 1000),
    ];
    for text in forms.map(String::into_bytes).into_iter().chain([latin]) {
        let recording = read(text);
        let [first, second] = &recording.trials[..] else { panic!("{recording:?}") };
        assert_eq!(
            (recording.format, first.screen, first.duration_ms),
            ("Tobii Pro Lab", Some([1920, 1080]), 30.0)
        );
        assert_eq!(samples(first)[..2], [(0.0, Some([400.0, 300.0])), (10.0, None)]);
        assert_eq!(rows(&first.fixations), [[401.0, 301.0, 0.0, 20.0], [601.0, 301.0, 30.0, 10.0]]);
        assert_eq!((second.participant, second.fixations.len()), (2, 1));
        assert_eq!(second.media, at([320.0, 0.0], [1280.0, 1080.0]));
        assert!(!format!("{recording:?}").contains("Ada"));
    }
}

#[test]
fn gazepoint() {
    let recording = read(
        "MEDIA_ID,MEDIA_NAME,TIME(2024/01/02 10:00:00.000),TIMETICK(f=10000000),FPOGX,FPOGY,FPOGS,FPOGD,FPOGID,FPOGV,BPOGX,BPOGY,BPOGV,
        0,a,0.00,7,0.4,0.4,0.0,0.00,1,1,0.5,0.25,1,
        0,a,0.10,7,0.5,0.3,0.0,0.10,1,1,0.5,0.25,1,
        0,a,0.20,7,0.9,0.9,0.0,0.20,1,0,0.5,0.25,0,
        1,b,0.00,7,0.1,0.2,0.0,0.05,1,1,0.1,0.2,1,",
    );
    let [first, second] = &recording.trials[..] else { panic!("{recording:?}") };
    assert_eq!(samples(first)[1..], [(100.0, Some([0.5, 0.25])), (200.0, None)]);
    assert_eq!(
        [rows(&first.fixations), rows(&second.fixations)],
        [[[0.5, 0.3, 0.0, 100.0]], [[0.1, 0.2, 0.0, 50.0]]]
    );
    assert!(first.in_fractions);
}

#[test]
fn pupil_core_has_y_up() {
    let gaze = trial(
        "gaze_timestamp,confidence,norm_pos_x,norm_pos_y\n50.00,0.6,0.25,0.9\n50.01,0.59,0.5,0.5",
    );
    let track = gaze.on_picture([100, 100], None, |_| 45.0).unwrap();
    assert_eq!((track.gaze_at(10.0), gaze.valid_samples()), ([25.0, 10.0], 1));
    let fixations = trial(
        "id,start_timestamp,duration,norm_pos_x,norm_pos_y\n1,50.0,200,0.25,0.9\n2,50.5,100,0.5,0.5",
    );
    assert_eq!(rows(&fixations.fixations), [[0.25, 0.1, 0.0, 200.0], [0.5, 0.5, 500.0, 100.0]]);
}

#[test]
fn pupil_neon_keeps_its_nanoseconds() {
    let gaze = trial(
        "section id,recording id,timestamp [ns],gaze x [px],gaze y [px],worn,fixation id,blink id
        s,r,1700000000000000001,100,200,1.0,1,
        s,r,1700000000005000101,110,220,1.0,1,
        s,r,1700000000010000001,900,900,1.0,,1
        s,r,1700000000015000001,900,900,0.0,,
        s,r,1700000000020000001,300,400,1.0,2,",
    );
    assert_eq!(samples(&gaze)[1..4], [(5.0001, Some([110.0, 220.0])), (10.0, None), (15.0, None)]);
    assert_eq!(rows(&gaze.fixations), [[105.0, 210.0, 0.0, 5.0], [300.0, 400.0, 20.0, 0.0]]);
    assert_eq!(gaze.screen, Some([1600, 1200]));
    let fixations = trial(
        "fixation id,start timestamp [ns],end timestamp [ns],duration [ms],fixation x [px],fixation y [px]\n1,1700000000000000001,1700000000200000001,200,5,6",
    );
    assert_eq!(rows(&fixations.fixations), [[5.0, 6.0, 0.0, 200.0]]);
}

#[test]
fn coco_search() {
    let recording = read(
        r#"[{"name":"1.jpg","subject":7,"task":"cup","bbox":[1,2,3,4],"X":[840,140],"Y":[525,0],"T":[200,300,50],"length":2},
            {"name":"1.jpg","subject":2,"task":"cup","X":[1],"Y":[2],"T":[3]}]"#,
    );
    assert_eq!((recording.format, recording.participants()), ("COCO-Search18", 2));
    assert_eq!(recording.trials[0].describe(), r#"participant 7, "1.jpg", "cup", 0.5 s"#);
    let track = recording.trials[0].on_picture([640, 480], None, |_| 45.0).unwrap();
    assert_eq!(rows(&track.fixations), [[320.0, 240.0, 0.0, 200.0], [0.0, 0.0, 200.0, 300.0]]);
}

#[test]
fn an_eyelink_fixation_is_cut_where_the_trial_changes_and_a_variable_names_the_picture() {
    let recording = read(tabbed(
        "MSG|90 TRIALID 1
        MSG|91 !V IMGLOAD FILL images\\happy\\1.png
        START|100 |LEFT|SAMPLES|EVENTS
        100|10|20|300
        MSG|200 TRIALID 2
        200|10|20|300
        MSG|262 12 SYNCTIME
        EFIX L 100|399|300|10|20|300
        EFIX L 400|499|100|.|.|0
        500|10|20|300
        END|501
        MSG|510 !V TRIAL_VAR face sad/1.png",
    ));
    let [first, second] = &recording.trials[..] else { panic!("{recording:?}") };
    assert_eq!(
        [rows(&first.fixations), rows(&second.fixations)],
        [[[10.0, 20.0, 0.0, 100.0]], [[10.0, 20.0, 0.0, 200.0]]]
    );
    assert_eq!(
        [first, second].map(|it| it.stimulus.as_deref().unwrap()),
        ["images/happy/1.png", "sad/1.png"]
    );
    assert_eq!(second.onset.as_ref().unwrap().time_ms, 50.0);
    assert_warns(&recording, "left out 1 fixation with no position");
}

#[test]
fn tobii_counts_a_fixation_outside_the_stimulus() {
    let recording = read(tabbed(
        "RecordingTimestamp|FixationIndex|GazeEventType|GazeEventDuration|FixationPointX (MCSpx)|FixationPointY (MCSpx)|GazePointX (ADCSpx)|GazePointY (ADCSpx)
        0|1|Fixation|20|||5|5
        10|1|Fixation|20|||5|5
        20|2|Fixation|20|||5|5
        30|2|Fixation|20|100|200|100|200",
    ));
    assert_eq!(rows(&recording.trials[0].fixations), [[100.0, 200.0, 20.0, 20.0]]);
    assert_eq!(
        recording.warnings,
        ["left out 1 fixation outside the stimulus, or with no position"]
    );
}

#[test]
fn pro_lab_on_a_scrolled_page_gives_page_coordinates() {
    let page = trial(tabbed(
        "Recording timestamp [ms]|Sensor|Presented Stimulus name|Gaze point X|Gaze point Y|Eye movement type|Gaze event duration|Eye movement type index|Fixation point X|Fixation point Y|Client area position X (DACSpx)|Client area position Y (DACSpx)|Viewport position X|Viewport position Y
        0|Eye Tracker|Shop|400|380|Fixation|10|1|400|380
        5||||||||||10|80|0|0
        10|Eye Tracker|Shop|400|380|Saccade|10|1
        20|Eye Tracker|Shop|400|380|Fixation|20|2|400|380|10|80|0|1000
        30|Eye Tracker|Shop|400|380|Fixation|20|2|400|380",
    ));
    let track = page.on_picture([1000, 3000], None, |_| 45.0).unwrap();
    assert_eq!(
        [0.0, 10.0, 20.0, 30.0].map(|time| track.gaze_at(time)[1]),
        [300.0, 300.0, 1300.0, 1300.0]
    );
    assert_eq!(rows(&track.fixations), [[390.0, 300.0, 0.0, 10.0], [390.0, 1300.0, 20.0, 20.0]]);
}

#[test]
fn pro_lab_with_only_fractions_of_the_media() {
    let names = "Recording timestamp|Gaze point X (MCSnorm)|Gaze point Y (MCSnorm)|Recording resolution width|Recording resolution height|Presented Media width|Presented Media height|Presented Media position X (DACSpx)|Presented Media position Y (DACSpx)";
    for row in ["0|0,25|0,5", "0|0,25|0,5|1920|1080", "0|0,25|0,5|1920|1080|800|600|560|240"] {
        let track = trial(tabbed(&format!("{names}\n{row}")))
            .on_picture([400, 300], None, |_| 45.0)
            .unwrap();
        assert_eq!(track.gaze_at(0.0), [100.0, 150.0], "{row}");
    }
}

#[test]
fn pupils_mappers_give_the_mapped_position() {
    let start = "section id,recording id,timestamp [ns]";
    let fixations =
        "section id,recording id,fixation id,start timestamp [ns],end timestamp [ns],duration [ms]";
    for (text, left_out) in [
        (
            format!(
                "{start},gaze detected in reference image,gaze position in reference image x [px],gaze position in reference image y [px],fixation id\ns,r,1,false,,,1\ns,r,5000001,true,100,150,2"
            ),
            true,
        ),
        (
            format!(
                "{start},gaze detected on surface,gaze position on surface x [normalized],gaze position on surface y [normalized],fixation id\ns,r,1,TRUE,0.25,0.5,1"
            ),
            false,
        ),
        (
            format!(
                "{fixations},fixation detected in reference image,fixation x [px],fixation y [px]\ns,r,1,1,9,200,false,,\ns,r,2,300000001,9,200,true,100,150"
            ),
            true,
        ),
        (
            format!(
                "{fixations},fixation detected on surface,fixation x [normalized],fixation y [normalized]\ns,r,1,1,9,200,true,0.25,0.5"
            ),
            false,
        ),
    ] {
        let recording = read(&text);
        let track = recording.trials[0].on_picture([400, 300], None, |_| 45.0).unwrap();
        assert_eq!(
            track.fixations.iter().map(|it| [it.x, it.y]).collect::<Vec<_>>(),
            [[100.0, 150.0]],
            "{text}"
        );
        assert_eq!(
            recording.warnings.concat().contains("left out 1 fixation outside"),
            left_out,
            "{text}"
        );
    }
}

#[test]
fn pupil_invisible_is_known_by_its_video_or_its_info() {
    let text = "timestamp [ns],gaze x [px],gaze y [px]\n1,544,540";
    assert_eq!(
        trial(text).on_picture([1088, 1080], None, |_| 45.0).unwrap().gaze_at(0.0),
        [544.0, 540.0]
    );
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("gaze.csv"), text).unwrap();
    std::fs::write(folder.path().join("info.json"), r#"{"glasses_serial_number": "a"}"#).unwrap();
    let recording =
        askance_gaze::read(&folder.path().join("gaze.csv"), &Default::default()).unwrap();
    assert_eq!(
        (recording.format, recording.trials[0].screen),
        ("Pupil Invisible", Some([1088, 1080]))
    );
}
