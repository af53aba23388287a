//! `askance validate`. The library's tests run the checks themselves.

use crate::Folder;

#[test]
fn it_writes_a_table_json_and_a_page_with_its_plots() {
    let folder = Folder::new();
    let ran = folder.run("validate --quick --only reading --json -o report");
    let report: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
    let verdicts: Vec<_> = report["checks"]
        .as_array()
        .unwrap()
        .iter()
        .map(|check| (check["mode"].as_str().unwrap(), check["met"] == true))
        .collect();
    assert_eq!(verdicts, [("glance", true), ("bands", false), ("mip", false)]);
    assert_eq!(folder.listing("report"), ["index.html", "reading.png", "report.json", "report.md"]);
    assert!(
        std::fs::read_to_string(folder.path("report/index.html"))
            .unwrap()
            .contains("src=\"reading.png\"")
    );
}

#[test]
fn an_unusable_folder_is_refused_before_the_work() {
    assert!(
        !Folder::new()
            .fails("validate -o page.png", "cannot be made a folder")
            .err
            .contains("measuring")
    );
}
