//! Whom an audit judges for, and how they see the screen.

use askance_model::Observer;
use askance_model::settings::Viewing;

/// Those who are judged for unasked, after a young adult with typical sight.
const USUAL: [&str; 3] = ["age-65", "deuteranopia", "protanopia"];

/// The observers, and the size of the screen's pixels at their eyes.
#[derive(Clone, Debug)]
pub struct Audience {
    pub(crate) members: Vec<Member>,
    pub(crate) viewing: Viewing,
    /// The picture's pixels per degree.
    pub(crate) ppd: f64,
    /// The browser's zoom, in percent.
    pub(crate) zoom: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub name: String,
    pub observer: Observer,
    /// Whether print that is too small for them is an error.
    pub is_required: bool,
}

impl Audience {
    /// The usual observers, and those that were `asked` for. `viewing` must be valid, and `zoom` is the browser's in percent.
    pub fn new(asked: &[Observer], viewing: Viewing, zoom: f64) -> Self {
        let usual = USUAL.map(|name| name.parse().expect("it is an observer's name"));
        let mut members = Vec::<Member>::new();
        for observer in [&Observer::default()].into_iter().chain(&usual).chain(asked) {
            if members.iter().any(|it| it.observer == *observer) {
                continue;
            }
            // Two measured fields have one name.
            let name = match members
                .iter()
                .filter(|it| it.observer.to_string() == observer.to_string())
                .count()
            {
                0 => observer.to_string(),
                earlier => format!("{observer} {}", earlier + 1),
            };
            let is_required = observer.is_typical() || asked.contains(observer);
            members.push(Member { name, observer: observer.clone(), is_required });
        }
        Self { members, viewing, ppd: viewing.ppd(), zoom }
    }

    /// Each observer, with the name that the findings give them.
    pub fn observers(&self) -> impl Iterator<Item = (&str, &Observer)> {
        self.members.iter().map(|it| (it.name.as_str(), &it.observer))
    }

    /// The names of those for whom something holds.
    pub(crate) fn those(&self, holds: impl Fn(&Member) -> bool) -> Vec<String> {
        self.members.iter().filter(|it| holds(it)).map(|it| it.name.clone()).collect()
    }
}
