//! Frames and scripts in the DevTools protocol, for any driver that can speak it. Scripts run in a world that the
//! page cannot see or change, so that its own overrides and fake clocks do not reach them.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Error, Frame, Problem, Scope};

/// The name of that world.
pub const WORLD: &str = "askance";

/// Carries requests to one tab. A request that is refused gives [`Problem::Unanswered`].
#[expect(async_fn_in_trait, reason = "a page is collected on one thread")]
pub trait Sessions {
    type Failure;

    async fn send(
        &mut self,
        session: &str,
        method: &str,
        params: Value,
    ) -> Result<Value, Error<Self::Failure>>;
}

/// Which session each frame is reached through. One from another site has a session of its own.
#[derive(Clone, Default)]
pub struct Documents {
    pub main_session: String,
    pub main_frame: String,
    /// By the ids of the frames that were last listed.
    pub sessions: HashMap<String, String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Tree {
    frame: TreeFrame,
    #[serde(default)]
    child_frames: Vec<Tree>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TreeFrame {
    id: String,
    parent_id: Option<String>,
}

impl Tree {
    fn list(self, frames: &mut Vec<TreeFrame>) {
        frames.push(self.frame);
        self.child_frames.into_iter().for_each(|child| child.list(frames));
    }
}

impl Documents {
    /// As [`Driver::frames`](crate::Driver::frames). `others` are the sessions of frames from other sites, each after its parent's.
    pub async fn frames<S: Sessions>(
        &mut self,
        tab: &mut S,
        others: &[String],
    ) -> Result<Vec<Frame>, Error<S::Failure>> {
        let mut frames = Vec::new();
        for session in [&self.main_session].into_iter().chain(others) {
            let mut reply = match tab.send(session, "Page.getFrameTree", json!({})).await {
                // It has just gone.
                Err(Error::Page(_)) => continue,
                reply => reply?,
            };
            let (tree, mut own) = (Tree::deserialize(reply["frameTree"].take()), Vec::new());
            tree.map_err(|cause| Problem::Unanswered(cause.to_string()))?.list(&mut own);
            for TreeFrame { id, parent_id } in own.into_iter().filter(|it| it.parent_id.is_some()) {
                self.sessions.insert(id.clone(), session.clone());
                frames.push(Frame { id, parent: parent_id.filter(|it| *it != self.main_frame) });
            }
        }
        Ok(frames)
    }

    /// As [`Driver::evaluate`](crate::Driver::evaluate).
    pub async fn evaluate<S: Sessions>(
        &self,
        tab: &mut S,
        scope: Scope<'_>,
        function: &str,
        argument: Value,
    ) -> Result<Value, Error<S::Failure>> {
        let frame = match scope {
            Scope::Page => None,
            Scope::Within(frame) => Some(&frame.id),
            Scope::Owner(frame) => frame.parent.as_ref(),
        };
        let session = frame.and_then(|it| self.sessions.get(it)).unwrap_or(&self.main_session);
        let world = json!({"frameId": frame.unwrap_or(&self.main_frame), "worldName": WORLD});
        let context =
            tab.send(session, "Page.createIsolatedWorld", world).await?["executionContextId"]
                .take();
        let mut call = json!({
            "functionDeclaration": function,
            "arguments": [{"value": argument}],
            "awaitPromise": true,
            "returnByValue": true,
        });
        if let Scope::Owner(inner) = scope {
            let owner =
                tab.send(session, "DOM.getFrameOwner", json!({"frameId": inner.id})).await?;
            let node =
                json!({"backendNodeId": owner["backendNodeId"], "executionContextId": context});
            call["objectId"] =
                tab.send(session, "DOM.resolveNode", node).await?["object"]["objectId"].take();
        } else {
            call["executionContextId"] = context;
        }
        let mut called = tab.send(session, "Runtime.callFunctionOn", call).await?;
        match called.get("exceptionDetails") {
            Some(details) => {
                Err(Problem::Unanswered(details["exception"]["description"].to_string()).into())
            }
            None => Ok(called["result"]["value"].take()),
        }
    }
}
