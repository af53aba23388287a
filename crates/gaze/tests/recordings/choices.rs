//! Any table can be read, by saying what it holds.

use askance_gaze::{Columns, Options, Origin};

use crate::{read_with, rows, samples, tabbed};

fn given(columns: &str, time_unit: &str) -> Options {
    let pairs = Columns::pairs(columns).unwrap_or_default();
    let columns =
        Columns::new(pairs.iter().map(|(role, name)| (role.as_str(), name.as_str()))).unwrap();
    Options { columns, time_unit: time_unit.parse().ok(), ..Options::default() }
}

#[test]
fn columns_are_named_or_numbered_and_times_have_any_unit() {
    for (text, columns, time_unit) in [
        (
            "Study 1, run 2\nClock,Links,Oben,x,y,dur\n7,10,20,0,0,1\n7.02,30,40,0,0,1",
            "x=links, y=OBEN,time=Clock",
            "s",
        ),
        (
            "Zeit [min];Blick, X [dva];Blick, Y [dva]\n0;10;20\n20000;30;40",
            "time=Zeit,x=Blick, X [dva],y=Blick, Y [dva]",
            "µs",
        ),
        ("Study 1, run 2, a\nn,a,a\n0,10,20\n1,30,40", "time=1,x=2,y=3", "50Hz"),
        ("10 20\n30 40\n", "x=1,y=2", "50 hz"),
        ("x,y\n10,20\n30,40\n", "", "50Hz"),
        (r#"[{"when":0,"a":10,"b":20},{"when":20,"a":30,"b":40}]"#, "x=a,y=b,time=when", ""),
    ] {
        let recording = read_with(text, given(columns, time_unit)).unwrap();
        assert_eq!(
            samples(&recording.trials[0]),
            [(0.0, Some([10.0, 20.0])), (20.0, Some([30.0, 40.0]))],
            "{text}"
        );
    }
}

#[test]
fn every_role_has_its_effect() {
    let text = "a,b,c,d,e,f,g,h,i,j\n1,2,0,100,1,Ada,T,p.png,,300\n3,4,200,300,0,Ada,T,p.png,go,300\n5,6,400,500,1,Ada,T,p.png,,300\n7,8,0,100,1,Bo,U,q.png,go,300";
    let all = "x=a,y=b,time=c,end=d,valid=e,participant=f,trial=g,stimulus=h,message=i";
    let trials =
        read_with(text, Options { onset: Some("go".into()), ..given(all, "") }).unwrap().trials;
    assert_eq!(rows(&trials[0].fixations), [[1.0, 2.0, 0.0, 100.0], [5.0, 6.0, 400.0, 100.0]]);
    assert_eq!(trials[0].onset.as_ref().unwrap().time_ms, 200.0);
    assert_eq!(trials[1].describe(), r#"participant 2, "q.png", "U", 0.1 s"#);
    assert_eq!(
        read_with(text, given("x=a,y=b,duration=j", "")).unwrap().trials[0].duration_ms,
        1200.0
    );

    let message = read_with(text, given("x=a,y=k,time=c", "")).unwrap_err();
    assert!(message.contains(r#"has no column "k". Columns found: "a", "b""#), "{message}");
    assert!(["x=a", "z=a", "a,b", "time=a,time=b"].iter().all(|bad| Columns::pairs(bad).is_err()));
}

#[test]
fn a_vendors_export_can_be_grouped_by_another_column() {
    let text = tabbed(
        "Recording timestamp|Gaze point X|Gaze point Y|Presented Stimulus name|Presented Media name\n0|5|6|Block|a.png\n10|5|6|Block|b.png",
    );
    let recording = read_with(text, given("stimulus=Presented Media name", "")).unwrap();
    assert_eq!(
        (recording.format, recording.trials[1].stimulus.as_deref()),
        ("Tobii Pro Lab", Some("b.png"))
    );
}

#[test]
fn y_grows_upwards_from_any_origin_but_the_top_left() {
    for (origin, pixels, fractions) in [
        (Origin::TopLeft, "200,150", "0.25,0.25"),
        (Origin::BottomLeft, "200,450", "0.25,0.75"),
        (Origin::Centre, "-200,150", "-0.25,0.25"),
    ] {
        for (at, fractions) in [(pixels, false), (fractions, true)] {
            for resolution in [None, Some([800, 600])] {
                let options =
                    Options { origin: Some(origin), fractions, resolution, ..Options::default() };
                let trial = read_with(format!("t,x,y\n0,{at}"), options).unwrap().trials.remove(0);
                assert_eq!(
                    trial.on_picture([800, 600], None, |_| 45.0).unwrap().gaze_at(0.0),
                    [200.0, 150.0],
                    "{origin:?} {at}"
                );
            }
        }
    }
    let centred =
        read_with("t,x,y\n0,0,0", Options { origin: Some(Origin::Centre), ..Options::default() });
    assert_eq!(centred.unwrap().trials[0].valid_samples(), 1);
}
