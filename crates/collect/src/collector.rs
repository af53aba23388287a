//! Calling askance's scripts in a page, and waiting for the page to settle.

use std::sync::LazyLock;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::{Driver, Error, Problem, Scope, Wait};

/// They share one scope.
const SCRIPTS: &str = concat!(
    include_str!("scripts/changes.js"),
    include_str!("scripts/document.js"),
    include_str!("scripts/geometry.js"),
    include_str!("scripts/locate.js"),
    include_str!("scripts/names.js"),
    include_str!("scripts/paint.js"),
    include_str!("scripts/settle.js"),
    include_str!("scripts/steps.js"),
    include_str!("scripts/survey.js"),
    include_str!("scripts/text.js"),
    include_str!("scripts/tour.js"),
    include_str!("scripts/traits.js"),
    // These are for sweeping, and use those above.
    include_str!("scripts/controls.js"),
    include_str!("scripts/cues.js"),
    include_str!("scripts/items.js"),
    include_str!("scripts/reach.js"),
    include_str!("scripts/restyle.js"),
    include_str!("scripts/stop.js"),
    include_str!("scripts/sweep.js"),
    // These are for the focus and for what follows a step.
    include_str!("scripts/action.js"),
    include_str!("scripts/messages.js"),
    include_str!("scripts/obstacles.js"),
    include_str!("scripts/walk.js"),
    include_str!("scripts/watch.js"),
);

/// Gives null in a document that does not have the scripts yet.
const CALL: &str = "async function (given) {
    const run = globalThis[Symbol.for('askance')]?.run;
    return run ? { value: await run.call(this, given) } : null;
}";

/// A document keeps the scripts, since parsing them takes longer than most calls. Each call runs them from the
/// top, so nothing but `state` is left from the call before.
static INSTALL_AND_CALL: LazyLock<String> = LazyLock::new(|| {
    let heads = SCRIPTS.lines().map(|line| line.trim_start_matches("async "));
    let names = heads.filter_map(|line| line.strip_prefix("function ")?.split('(').next());
    let names = names.collect::<Vec<_>>().join(", ");
    format!(
        "async function (given) {{
            function run([name, given, PARTS]) {{ {SCRIPTS}
                state.run = run;
                return {{ {names} }}[name].apply(this, given);
            }}
            return {{ value: await run.call(this, given) }};
        }}"
    )
});

/// A page's scripts often fetch and show its content after `load`. They get until the network and the
/// document have been quiet for `QUIET`, but at most `GRACE`, since some pages never stop.
const QUIET: Duration = Duration::from_millis(300);
const GRACE: Duration = Duration::from_secs(3);

pub(crate) type Outcome<T, D> = Result<T, Error<<D as Driver>::Failure>>;

/// Works on the page that a driver has open.
pub struct Collector<D> {
    pub driver: D,
    /// CSS selectors. Each element that is named is given with the indices of those that it lies in.
    pub parts: Vec<String>,
    /// How long a page may take to load, or to answer a step.
    pub(crate) timeout: Duration,
}

impl<D: Driver> Collector<D> {
    pub fn new(driver: D, timeout: Duration) -> Self {
        Self { driver, parts: Vec::new(), timeout }
    }

    /// `function` is a name in `scripts/`, and `arguments` a list.
    pub(crate) async fn call<T: DeserializeOwned>(
        &mut self,
        scope: Scope<'_>,
        function: &str,
        arguments: Value,
    ) -> Outcome<T, D> {
        let arguments = json!([function, arguments, self.parts]);
        let mut reply = self.driver.evaluate(scope, CALL, arguments.clone()).await?;
        if reply.is_null() {
            reply = self.driver.evaluate(scope, &INSTALL_AND_CALL, arguments).await?;
        }
        let value = reply["value"].take();
        Ok(T::deserialize(value).map_err(|cause| Problem::Unanswered(cause.to_string()))?)
    }

    /// The same, but none if the scope is a frame that does not answer. Frames come and go.
    pub(crate) async fn call_if_there<T: DeserializeOwned>(
        &mut self,
        scope: Scope<'_>,
        function: &str,
        arguments: Value,
    ) -> Outcome<Option<T>, D> {
        match self.call(scope, function, arguments).await {
            Err(Error::Page(Problem::Unanswered(_))) if !matches!(scope, Scope::Page) => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    /// Calls a function that has no arguments and no result, in the page and in each of its frames.
    pub(crate) async fn call_everywhere(&mut self, function: &str) -> Outcome<(), D> {
        let frames = self.driver.frames().await?;
        for scope in [Scope::Page].into_iter().chain(frames.iter().map(Scope::Within)) {
            self.call_if_there::<()>(scope, function, json!([])).await?;
        }
        Ok(())
    }

    pub(crate) fn clock(&self) -> Duration {
        self.driver.status().clock
    }

    /// Starts `work` again if a script sends the tab to another page meanwhile.
    pub(crate) async fn despite_navigation<T>(
        &mut self,
        mut work: impl AsyncFnMut(&mut Self) -> Outcome<T, D>,
    ) -> Outcome<T, D> {
        let end = self.clock() + self.timeout;
        loop {
            let navigations = self.driver.status().navigations;
            match work(self).await {
                Err(Error::Page(Problem::Unanswered(_)))
                    if self.driver.status().navigations != navigations =>
                {
                    self.settle_by(end).await?
                }
                outcome => return outcome,
            }
        }
    }

    /// Waits for the page to load, for its requests, changes and animations to end, and for its fonts.
    pub async fn settle(&mut self) -> Outcome<(), D> {
        self.settle_by(self.clock() + self.timeout).await
    }

    async fn settle_by(&mut self, end: Duration) -> Outcome<(), D> {
        while self.clock() <= end {
            self.driver.wait(Wait::Load).await?;
            let navigations = self.driver.status().navigations;
            match self.come_to_rest().await {
                Ok(()) | Err(Error::Page(Problem::Unanswered(_)))
                    if self.driver.status().navigations != navigations => {}
                outcome => return outcome,
            }
        }
        Err(Problem::Restless(self.timeout).into())
    }

    async fn come_to_rest(&mut self) -> Outcome<(), D> {
        let (end, mut quiet) = (self.clock() + GRACE.min(self.timeout / 4), QUIET);
        loop {
            let times = [quiet, end.saturating_sub(self.clock())].map(|time| time.as_millis());
            self.call::<()>(Scope::Page, "comeToRest", json!(times)).await?;
            if self.clock() >= end || self.driver.status().network_idle >= QUIET {
                return Ok(());
            }
            quiet = QUIET / 3;
        }
    }

    /// Takes back every change that the scripts have made.
    pub async fn restore(&mut self) -> Outcome<(), D> {
        self.despite_navigation(async |page| page.call_everywhere("restore").await).await
    }

    /// How many elements each of the `parts` has, in the page and its frames. Fails if a selector is not valid.
    pub(crate) async fn count_parts(&mut self) -> Outcome<Vec<usize>, D> {
        let mut sums = vec![0; self.parts.len()];
        if sums.is_empty() {
            return Ok(sums);
        }
        let frames = self.driver.frames().await?;
        for scope in [Scope::Page].into_iter().chain(frames.iter().map(Scope::Within)) {
            let counts = self.call_if_there::<Vec<Option<usize>>>(scope, "countParts", json!([]));
            for (index, count) in counts.await?.into_iter().flatten().enumerate() {
                sums[index] +=
                    count.ok_or_else(|| Problem::BadSelector(self.parts[index].clone()))?;
            }
        }
        Ok(sums)
    }

    /// The number of characters that the page shows.
    pub async fn count_text(&mut self) -> Outcome<usize, D> {
        self.despite_navigation(async |page| page.call(Scope::Page, "countText", json!([])).await)
            .await
    }
}
