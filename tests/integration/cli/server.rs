//! `--lsp`, driven as an editor drives it.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use lsp_server::{Message, Notification, Request, ResponseError};
use serde_json::{Value, json};

use crate::sandbox::{DAMAGED, LOSSY, REPAIRED, Sandbox};

struct Editor {
    server: Child,
    replies: BufReader<ChildStdout>,
    uri: String,
    text: String,
}

impl Editor {
    /// Opens a buffer that is not on disk, and returns its diagnostics too.
    fn open(sandbox: &Sandbox, name: &str, text: &str) -> (Self, Vec<Value>) {
        let mut server = sandbox.create_command("--lsp --stdio").stdin(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        let path = sandbox.get_path(name).to_str().unwrap().replace('\\', "/").replace(' ', "%20");
        let uri = format!("file:///{}", path.trim_start_matches('/'));
        let mut editor = Self { server, replies, uri, text: text.into() };
        editor.request("initialize", json!({ "capabilities": {} })).unwrap();
        editor.notify("initialized", json!({}));
        let item = json!({ "uri": editor.uri, "languageId": "python", "version": 1, "text": text });
        let diagnostics =
            editor.notify_and_read_diagnostics("textDocument/didOpen", json!({ "textDocument": item }));
        (editor, diagnostics)
    }

    fn send(&mut self, message: impl Into<Message>) {
        message.into().write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn receive(&mut self) -> Message {
        Message::read(&mut self.replies).unwrap().unwrap()
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.into(), params));
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        self.send(Request::new(1.into(), method.into(), params));
        loop {
            if let Message::Response(response) = self.receive() {
                return response.response_result;
            }
        }
    }

    fn notify_and_read_diagnostics(&mut self, method: &str, params: Value) -> Vec<Value> {
        self.notify(method, params);
        let Message::Notification(Notification { params, .. }) = self.receive() else {
            panic!("no diagnostics")
        };
        assert_eq!(params["uri"], self.uri);
        params["diagnostics"].as_array().unwrap().clone()
    }

    fn change_text(&mut self, text: &str) -> Vec<Value> {
        self.text = text.into();
        let params = json!({ "textDocument": { "uri": self.uri, "version": 2 }, "contentChanges": [{ "text": text }] });
        self.notify_and_read_diagnostics("textDocument/didChange", params)
    }

    fn request_actions(&mut self, range: &Value, kind: &str) -> Vec<Value> {
        let context = json!({ "diagnostics": [], "only": [kind] });
        let params = json!({ "textDocument": { "uri": self.uri }, "range": range, "context": context });
        serde_json::from_value(self.request("textDocument/codeAction", params).unwrap()).unwrap()
    }

    /// The buffer after an action.
    fn apply_action(&self, action: &Value) -> String {
        let offset = |position: &Value| {
            let lines = self.text.split_inclusive('\n').take(position["line"].as_u64().unwrap() as usize);
            lines.flat_map(str::encode_utf16).count() + position["character"].as_u64().unwrap() as usize
        };
        let mut units: Vec<u16> = self.text.encode_utf16().collect();
        for edit in action["edit"]["changes"][&self.uri].as_array().unwrap().iter().rev() {
            let range = offset(&edit["range"]["start"])..offset(&edit["range"]["end"]);
            units.splice(range, edit["newText"].as_str().unwrap().encode_utf16());
        }
        String::from_utf16(&units).unwrap()
    }

    fn quit(mut self) {
        self.request("shutdown", Value::Null).unwrap();
        self.notify("exit", Value::Null);
        assert!(self.server.wait().unwrap().success());
    }
}

#[test]
fn diagnostics_follow_the_buffer_and_clear_on_close() {
    let sandbox = Sandbox::new();
    let (mut editor, diagnostics) = Editor::open(&sandbox, "a b.py", REPAIRED);
    assert!(diagnostics.is_empty());
    assert_eq!(editor.change_text(DAMAGED)[0]["code"], "go-fmt-artifact");
    let document = json!({ "textDocument": { "uri": editor.uri } });
    assert!(editor.notify_and_read_diagnostics("textDocument/didClose", document).is_empty());
    editor.quit();
}

#[test]
fn quick_fix_range_counts_utf_16_units() {
    let sandbox = Sandbox::new();
    let (mut editor, diagnostics) = Editor::open(&sandbox, "a.py", "\u{feff}# é😀 5%!o(MISSING)f it\r\n");
    assert_eq!(diagnostics[0]["range"]["start"], json!({ "line": 0, "character": 8 }));
    let actions = editor.request_actions(&diagnostics[0]["range"], "quickfix");
    assert_eq!(actions[0]["isPreferred"], true);
    assert_eq!(editor.apply_action(&actions[0]), "\u{feff}# é😀 5% of it\r\n");
    editor.quit();
}

#[test]
fn lost_characters_get_a_quick_fix_per_candidate_and_none_is_preferred() {
    let sandbox = Sandbox::new();
    let (mut editor, diagnostics) = Editor::open(&sandbox, "a.py", LOSSY);
    let actions = editor.request_actions(&diagnostics[0]["range"], "quickfix");
    let results: Vec<String> = actions.iter().map(|action| editor.apply_action(action)).collect();
    assert_eq!(results[0], LOSSY.replace("%!C(MISSING)", "%2C"));
    assert!(results.contains(&LOSSY.replace("%!C(MISSING)", "%7C")));
    assert!(actions.iter().all(|action| action["isPreferred"] == false));
    let reason = &sandbox.pipe(LOSSY, "- --output-format json").parse_json()[0]["fix"]["reason"];
    assert!(
        actions[0]["title"].as_str().unwrap().ends_with(&format!("(unsafe): {}", reason.as_str().unwrap()))
    );
    editor.quit();
}

#[test]
fn fix_all_gives_what_fix_would_write() {
    let text =
        format!("{LOSSY}def f():\n    '''At most 80%!\n    (MISSING)\n    '''\ndef g():\n    {DAMAGED}");
    let text = text.replace('\n', "\r\n");
    let sandbox = Sandbox::new();
    let (mut editor, diagnostics) = Editor::open(&sandbox, "a.py", &text);
    let actions = editor.request_actions(&diagnostics[0]["range"], "source.fixAll");
    assert_eq!(actions.len(), 1);
    assert_eq!(
        editor.apply_action(&actions[0]),
        sandbox.pipe(&text, "--fix -").assert_stderr_contains("Applied 2 fixes").stdout
    );
    editor.quit();
}

#[test]
fn configuration_and_baseline_changes_apply_without_a_restart() {
    let sandbox = Sandbox::with_files(&[("gen/a.py", DAMAGED)]);
    let (mut editor, diagnostics) = Editor::open(&sandbox, "gen/a.py", DAMAGED);
    assert_eq!(diagnostics[0]["severity"], 1);
    sandbox.write("doclint.toml", "severity = { all = 'warning' }");
    let events = json!({ "changes": [] });
    assert_eq!(
        editor.notify_and_read_diagnostics("workspace/didChangeWatchedFiles", events)[0]["severity"],
        2
    );

    sandbox.write("doclint.toml", "exclud = []");
    let message = "doclint.toml:1:1: unknown key \"exclud\"; did you mean \"exclude\"?";
    assert_eq!(editor.change_text(DAMAGED)[0]["message"], message);
    sandbox.write("doclint.toml", "exclude = ['gen']");
    assert!(editor.change_text(DAMAGED).is_empty());

    sandbox.write("doclint.toml", "baseline = 'base.json'");
    sandbox.run("--write-baseline base.json").assert_exit_code(0);
    assert!(editor.change_text(DAMAGED).is_empty());
    sandbox.run("--write-baseline base.json --select mojibake").assert_exit_code(0);
    assert_eq!(editor.change_text(DAMAGED).len(), 1);
    editor.quit();
}

#[test]
fn saving_an_imported_file_updates_the_open_ones() {
    let sandbox = Sandbox::new();
    sandbox.copy("fixtures/sample");
    let (pool, enums) = ("fixtures/sample/acme/pool.py", "fixtures/sample/acme/enums.py");
    let (mut editor, diagnostics) = Editor::open(&sandbox, pool, &sandbox.read(pool));
    let stale = diagnostics.iter().find(|diagnostic| diagnostic["code"] == "stale-enum").unwrap();
    assert!(stale["relatedInformation"][0]["location"]["uri"].as_str().unwrap().ends_with(enums));
    sandbox.write(enums, sandbox.read(enums).replace("TURBO = \"TURBO\"", ""));
    let diagnostics = editor.notify_and_read_diagnostics("textDocument/didSave", json!({}));
    assert!(diagnostics.iter().all(|diagnostic| diagnostic["code"] != "stale-enum"));
    editor.quit();
}

#[test]
fn bad_message_does_not_stop_the_server() {
    let sandbox = Sandbox::new();
    let (mut editor, _) = Editor::open(&sandbox, "a.py", "");
    editor.notify("textDocument/didChange", json!({ "textDocument": 7 }));
    assert_eq!(editor.request("textDocument/hover", json!({})).unwrap_err().code, -32601);
    assert!(editor.request("textDocument/codeAction", json!({})).is_err());
    assert_eq!(editor.change_text(DAMAGED).len(), 1);
    editor.quit();
}

#[test]
fn malformed_message_gets_an_error_response() {
    let sandbox = Sandbox::new();
    let (mut editor, _) = Editor::open(&sandbox, "a.py", "");
    let frame = |body: &str| format!("Content-Length: {}\r\n\r\n{body}", body.len());
    for (message, expected_id, expected_code) in [
        (frame("{\"id\": 5,"), Value::Null, -32700),
        (frame("{\"id\": 5}"), json!(5), -32600),
        (frame("[]"), Value::Null, -32600),
        ("Content-Length: many\r\n\r\n{}".into(), Value::Null, -32700),
    ] {
        editor.server.stdin.as_mut().unwrap().write_all(message.as_bytes()).unwrap();
        let mut header = String::new();
        while !header.ends_with("\r\n\r\n") {
            assert_ne!(editor.replies.read_line(&mut header).unwrap(), 0);
        }
        let mut body = vec![0; header.trim().rsplit(' ').next().unwrap().parse().unwrap()];
        editor.replies.read_exact(&mut body).unwrap();
        let response: Value = serde_json::from_slice(&body).unwrap();
        assert_eq!((&response["id"], &response["error"]["code"]), (&expected_id, &json!(expected_code)));
    }
    assert_eq!(editor.change_text(DAMAGED).len(), 1);
    editor.quit();
}

#[test]
fn notifications_are_ignored_and_requests_refused_after_shutdown() {
    let sandbox = Sandbox::new();
    let (mut editor, _) = Editor::open(&sandbox, "a.py", "");
    editor.request("shutdown", Value::Null).unwrap();
    editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri } }));
    assert_eq!(editor.request("textDocument/codeAction", json!({})).unwrap_err().code, -32600);
    editor.notify("exit", Value::Null);
    assert!(editor.server.wait().unwrap().success());
}

#[test]
fn fix_all_reads_imported_files_again_without_a_notification() {
    let sandbox = Sandbox::new();
    sandbox.copy("fixtures/sample");
    let (pool, enums) = ("fixtures/sample/acme/pool.py", "fixtures/sample/acme/enums.py");
    let (mut editor, diagnostics) = Editor::open(&sandbox, pool, &sandbox.read(pool));
    let range = &diagnostics[0]["range"];
    let actions = editor.request_actions(range, "source.fixAll");
    assert!(editor.apply_action(&actions[0]).contains("TURBO"));
    sandbox.write(enums, sandbox.read(enums).replace("TURBO = \"TURBO\"", ""));
    let actions = editor.request_actions(range, "source.fixAll");
    assert!(!editor.apply_action(&actions[0]).contains("TURBO"));
    editor.quit();
}
