//! What the server sends unasked, in order.

use std::time::Duration;

use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::sync::watch;
use tower_lsp_server::Client;
use tower_lsp_server::ls_types::notification::{Notification, PublishDiagnostics};
use tower_lsp_server::ls_types::{MessageType, ProgressToken, PublishDiagnosticsParams};

use super::NAME;
use super::capabilities::Editor;

/// Until a tool is found, loading goes unmentioned for this long.
const QUIET_LOADING: Duration = Duration::from_secs(2);
/// A workspace with fewer source files loads before anybody could read about it.
const LARGE_WORKSPACE: usize = 200;

pub enum Notice {
    Diagnostics(PublishDiagnosticsParams),
    Warning(String),
    /// Some server's tools or findings are not what they were.
    Changed,
    /// What the editor has pulled is out of date, though it has not edited that document.
    Refresh {
        is_open: bool,
    },
}

/// How many source files have been analysed for the first time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Loading {
    pub done: usize,
    pub total: usize,
    pub has_tools: bool,
}

pub struct Outbox {
    notices: UnboundedSender<Notice>,
    loading: watch::Sender<Loading>,
}

impl Outbox {
    pub fn start(client: &Client, editor: Editor) -> Self {
        let (notices, mut waiting) = unbounded_channel();
        let loading = watch::Sender::new(Loading::default());
        if editor.shows_progress {
            tokio::spawn(show_progress(client.clone(), loading.subscribe()));
        }
        let client = client.clone();
        tokio::spawn(async move {
            while let Some(notice) = waiting.recv().await {
                send(&client, editor, notice).await;
            }
        });
        Self { notices, loading }
    }

    pub fn send(&self, notice: Notice) {
        // It fails only while the process ends.
        self.notices.send(notice).ok();
    }

    pub fn report(&self, loading: Loading) {
        self.loading.send_if_modified(|last| std::mem::replace(last, loading) != loading);
    }
}

enum Changed {}

impl Notification for Changed {
    type Params = serde_json::Map<String, serde_json::Value>;
    const METHOD: &str = "mcp-analyzer/changed";
}

async fn send(client: &Client, editor: Editor, notice: Notice) {
    match notice {
        Notice::Diagnostics(params) => client.send_notification::<PublishDiagnostics>(params).await,
        Notice::Warning(text) => client.show_message(MessageType::WARNING, text).await,
        Notice::Changed if editor.follows_changes => client.send_notification::<Changed>(Default::default()).await,
        Notice::Changed => {}
        // These are requests: nothing may wait for their answers.
        Notice::Refresh { is_open } => drop(tokio::spawn(refresh(client.clone(), editor, is_open))),
    }
}

async fn refresh(client: Client, editor: Editor, is_open: bool) {
    if editor.pulls {
        client.workspace_diagnostic_refresh().await.ok();
    }
    if is_open && editor.refreshes_lenses {
        client.code_lens_refresh().await.ok();
    }
    if is_open && editor.refreshes_hints {
        client.inlay_hint_refresh().await.ok();
    }
}

async fn show_progress(client: Client, mut loading: watch::Receiver<Loading>) -> Option<()> {
    for round in 0.. {
        loading.wait_for(|it| it.total >= LARGE_WORKSPACE && it.done < it.total).await.ok()?;
        tokio::time::timeout(QUIET_LOADING, loading.wait_for(|it| it.has_tools || it.done == it.total)).await.ok();
        let mut now = *loading.borrow();
        if now.done == now.total {
            continue;
        }
        let token = ProgressToken::String(format!("{NAME}/loading/{round}"));
        client.create_work_done_progress(token.clone()).await.ok()?;
        let progress = client.progress(token, "Finding MCP tools").with_percentage(0).begin().await;
        while now.done < now.total {
            let percentage = (now.done * 100 / now.total) as u32;
            progress.report_with_message(format!("{} of {} files", now.done, now.total), percentage).await;
            now = *loading.wait_for(|it| *it != now).await.ok()?;
        }
        progress.finish().await;
    }
    None
}
