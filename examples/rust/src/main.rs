//! A notebook server with common flaws. Compare `../well-made/rust`.

use std::sync::Arc;

use rmcp::handler::server::wrapper::Parameters;
use rmcp::{ServiceExt, tool, tool_router, transport::stdio};
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::sync::Mutex;

#[derive(Deserialize, JsonSchema)]
struct SearchRequest {
    /// Phrase to look for anywhere in a note
    query: String,
    /// How many notes to return (1-50)
    limit: usize,
    /// Where to start; one of: newest, oldest
    order: String,
}

#[derive(Deserialize, JsonSchema)]
struct AddRequest {
    text: String,
}

#[derive(Clone, Default)]
struct Notebook {
    notes: Arc<Mutex<Vec<String>>>,
}

#[tool_router(server_handler)]
impl Notebook {
    #[tool(description = "Find the notes that contain a phrase. Use it to recall what was written down.")]
    async fn search_notes(&self, Parameters(request): Parameters<SearchRequest>) -> String {
        let notes = self.notes.lock().await;
        let mut found: Vec<&str> =
            notes.iter().map(String::as_str).filter(|note| note.contains(&request.query)).collect();
        match request.order.as_str() {
            "newest" => found.reverse(),
            "oldest" => {}
            _ => return "Error: order must be newest or oldest.".to_owned(),
        }
        found.truncate(request.limit.clamp(1, 50));
        found.join("\n")
    }

    #[tool(description = "Add a note.")]
    async fn add_note(&self, Parameters(request): Parameters<AddRequest>) -> String {
        self.notes.lock().await.push(request.text);
        "Saved.".to_owned()
    }
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    Notebook::default().serve(stdio()).await?.waiting().await?;
    Ok(())
}
