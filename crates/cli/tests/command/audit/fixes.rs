//! Each kind of fix, once it is applied, clears its finding.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{CONTRAST, CONTROLS, audited, findings, found};

/// A rule of CSS that does what a finding says, if that is more than removing something.
fn applied(finding: &Value) -> Option<String> {
    let [selector, fix] = ["selector", "fix"].map(|key| finding[key].as_str().unwrap());
    if let Some((css, part)) = fix.strip_prefix("Set ").and_then(|it| it.split_once(" on `")) {
        return Some(format!("{} {{ {css} !important }}", part.trim_end_matches("`.")));
    }
    let colour = finding["suggested_colour"].as_str();
    let (pseudo, css) = match (finding["css"].as_str(), fix.split_once(" on its ")) {
        (Some(css), _) => ("", css.into()),
        (_, Some((_, pseudo))) => (pseudo.trim_end_matches('.'), format!("color: {}", colour?)),
        _ if finding["rule"] == "colour-only" => ("", format!("background: {}", colour?)),
        _ => return None,
    };
    Some(format!("{selector}{pseudo} {{ {css} !important }}"))
}

fn mended(page: &str, before: &Value) -> String {
    format!("{page}<style>{}</style>", findings(before).filter_map(applied).collect::<String>())
}

#[test]
fn the_fixes_of_text_clear_their_findings() {
    let before = audited(CONTRAST, "");
    for kind in
        ["color: #", "fill: #", "background-color: rgb(", "box-shadow: inset", "font-size: "]
    {
        let is_of_kind = |it: &Value| it["css"].as_str().is_some_and(|css| css.starts_with(kind));
        assert!(findings(&before).any(is_of_kind), "{kind}");
    }
    // These fixes are in words, and a page's style sheet does not reach into a shadow tree.
    let mut by_hand = BTreeSet::new();
    let mut page = mended(CONTRAST, &before);
    for (id, saying, from, to) in [
        ("#fail-filter", "A filter, a mask or a layer", "filter: invert(.7)", ""),
        ("#fail-veil", "A filter, a mask or a layer", "background: #fffb", ""),
        ("#fail-clipped", "its fill to ", "#fec", "COLOUR"),
        ("#fail-shadow", "Set color: ", "<p style=\"color: #ccc", "<p style=\"color: COLOUR"),
    ] {
        let finding = findings(&before).find(|it| it["selector"] == id).unwrap();
        assert!(finding["fix"].as_str().unwrap().contains(saying), "{finding}");
        page = page.replace(
            from,
            &to.replace("COLOUR", finding["suggested_colour"].as_str().unwrap_or("")),
        );
        by_hand.insert(id.to_owned());
    }
    assert!(by_hand.is_subset(&found(&before, "rule", "text-contrast")));
    assert_eq!(audited(&page, "")["findings"], json!([]));
}

#[test]
fn the_fixes_of_controls_and_cues_clear_their_findings() {
    let before = audited(CONTROLS, "--rule focus=off");
    assert!(findings(&before).count() >= 10);
    assert_eq!(audited(&mended(CONTROLS, &before), "--rule focus=off")["findings"], json!([]));
}

#[test]
fn the_nearest_colour_passes_on_any_background_and_a_paler_one_would_not() {
    let mut seed = 7u32;
    let mut colour = || {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        format!("#{:06x}", seed >> 8)
    };
    let sample = |at: usize| {
        let ([text, ground], alpha) = ([colour(), colour()], ["", "b0"][at % 2]);
        let opacity = if at.is_multiple_of(3) { 0.9 } else { 1.0 };
        format!(
            "<p style='margin: 0; padding: 4px; background: {ground}'><span id=s{at} style='color: {text}{alpha}; opacity: {opacity}'>Sow thinly</span>"
        )
    };
    let page = format!("<body style='columns: 4'>{}", (0..100).map(sample).collect::<String>());
    let before = audited(&page, "");
    let (with_css, without): (Vec<&Value>, Vec<_>) =
        findings(&before).partition(|it| it["css"].is_string());
    assert!(with_css.len() > 80);
    let left = found(&audited(&mended(&page, &before), ""), "rule", "text-contrast");
    assert_eq!(left, without.iter().map(|it| it["selector"].as_str().unwrap().into()).collect());

    let on_white = audited("<p style='color: #999'>Sow thinly", "");
    assert_eq!(on_white["findings"][0]["css"], "color: #767676");
}

#[test]
fn the_other_fix_that_a_finding_offers_clears_it_too() {
    let page = |ground: &str, opacity: &str| {
        format!(
            "<p id=a style='color: #fff; background: {ground}'>Add to basket<div style='{opacity}'><p id=b style='color: #444'>Thin out"
        )
    };
    let before = audited(&page("#4e9fdf", "opacity: .6"), "");
    let fix = |id| findings(&before).find(|it| it["selector"] == id).unwrap()["fix"].to_string();
    assert!(fix("#b").contains("ake away the opacity of 0.6 from `div`"), "{}", fix("#b"));
    let ground = fix("#a").split_once("its background to ").unwrap().1[..7].to_owned();
    assert_eq!(audited(&page(&ground, ""), "")["findings"], json!([]));
}
