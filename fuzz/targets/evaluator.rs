//! Any text as the code that builds an `argument_spec`.

#![no_main]

const FILE: &str = r#"
DOCUMENTATION = """
module: sample
options:
  name:
    type: str
    choices: [a, b]
"""
from ansible.module_utils.basic import AnsibleModule
spec = dict(name=dict(type="int", default=1))
INPUT
def main():
    AnsibleModule(argument_spec=spec)
if __name__ == "__main__":
    main()
"#;

libfuzzer_sys::fuzz_target!(|input: &str| doclint_fuzz::check_and_fix_within(FILE, input));
