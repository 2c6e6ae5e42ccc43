//! The regexes of `template-residue`, `stripped-regex` and `mojibake`.

use crate::registry::Rule;

pub(super) struct BuiltInPattern {
    pub rule: Rule,
    /// The regex runs only on lines that contain one of these.
    /// With over 32 ASCII needles, the search is slower.
    pub needles: &'static [&'static str],
    /// If it has groups whose names start with `hit`, a match is reported only through one of them.
    pub regex: &'static str,
    /// `{}` stands for the reported text.
    pub message: &'static str,
    /// A match near one of these stems is an example of the damage.
    pub example_stems: &'static [&'static str],
    pub is_docstring_only: bool,
}

const TEMPLATE_RESIDUE: BuiltInPattern = BuiltInPattern {
    rule: Rule::TemplateResidue,
    needles: &[],
    regex: "",
    message: "",
    example_stems: &[],
    is_docstring_only: false,
};

const EDITOR_PLACEHOLDER: BuiltInPattern = BuiltInPattern {
    message: "`{}` is an unfilled placeholder of an editor's docstring template",
    example_stems: &["autodocstring", "placeholder"],
    is_docstring_only: true,
    ..TEMPLATE_RESIDUE
};

/// What a regex below means by `CONTINUATION`: a UTF-8 continuation byte in Latin-1 or windows-1252.
pub(super) const CONTINUATION: &str = r"[\x{80}-\x{bf}€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]";

pub(super) const PATTERNS: [BuiltInPattern; 8] = [
    BuiltInPattern {
        needles: &["<no value>", "&lt;no value&gt;", r"\u003cno value\u003e"],
        // NumPy prints a missing default as `keepdims=<no value>`, and backticks quote the marker itself.
        regex: r"= ?<no value>|`<no value>`|(?P<hit><no value>|&lt;no value&gt;|\\u003cno value\\u003e)",
        message: "`{}` is what a Go template prints for a missing value",
        example_stems: &["missingkey", "_novalue"],
        ..TEMPLATE_RESIDUE
    },
    BuiltInPattern {
        needles: &["[object Object]"],
        regex: r#"[`'"]\[object Object\][`'"]|(?P<hit>\[object Object\])"#,
        message: "`{}` is what JavaScript prints for an object in a template",
        example_stems: &["javascript", "tostring"],
        ..TEMPLATE_RESIDUE
    },
    BuiltInPattern {
        needles: &["{{% "],
        regex: r"\{\{% /?examples? %\}\}",
        message: "`{}` is a shortcode that the documentation generator should have removed",
        example_stems: &["shortcode"],
        ..TEMPLATE_RESIDUE
    },
    // The placeholders for prose of autoDocstring, DocBlockr, Spyder and Vim snippets.
    // Each is all of a description.
    BuiltInPattern {
        needles: &[
            "_summary_",
            " _description_",
            "[summary]",
            "[extended_summary]",
            "[description]",
            "DESCRIPTION",
            "Docstring for ",
        ],
        regex: r#"(?x-u)
            (?: ^[\ \t*]* | """\ * | '''\ * | (?: : | \ --? | @(?:param|returns?)\ (?u:.)*? )\ + )
            (?P<hit> _(?:summary|extended_summary|description)_ | \[(?:summary|extended_summary|description)\]
                | DESCRIPTION\. | TODO:\ Docstring\ for\ \w+\. )
            (?: [.,]?\ * (?: $ | """ | ''' ) | [.,]?\ (?: [Dd]efaults\ to | by\ default | \(default | The\ default\ is ) )
          | ^\s* :(?:param|returns?|raises)\b(?u:[^:])*:\ (?P<hit_field>DESCRIPTION) (?: \ *$ | ,\ defaults\ to )
        "#,
        ..EDITOR_PLACEHOLDER
    },
    // The same editors' placeholders for a type.
    BuiltInPattern {
        needles: &[" _type_", "(_type_", "[type]", "TYPE\n", "TYPE,", "TYPE)"],
        regex: r"(?x-u)
            ^\s* (?: \*{0,2}\w+\ \( | \*{0,2}\w+\ :\  | \w+\ \{ | :type\ \w+:\  | :rtype:\  | \*\ @\w+\ +\{ )
            (?P<hit> _type_ | \[type\] | TYPE ) (?: (?:,\ optional)? (?: \): | \} | \ *$ ) )
          | ^\s* (?P<hit_returned> _type_ | \[type\] ) (?: : | \ -- )\ (?: _description_ | \[description\] )
        ",
        ..EDITOR_PLACEHOLDER
    },
    BuiltInPattern {
        rule: Rule::StrippedRegex,
        needles: &["-z?", "-Z?", "-9?", "-z*", "-Z*", "-9*", "-z+", "-Z+", "-9+", "-z{", "-Z{", "-9{"],
        // A whole class is skipped.
        // `+` and `*` also occur in lists of characters, so the regex must end after them.
        regex: r"(?x)
            \[ (?:\\.|[^\[\]\\])* \]
          | (?:^|[^0-9A-Za-z_\\-])
            (?: (?P<hit> (?:a-z|A-Z) (?:a-z|A-Z|0-9)* (?: \? | \{[0-9]+,\ ?[0-9]*\} ) )
              | (?P<hit_before_end> (?:a-z|A-Z) (?:a-z|A-Z|0-9)* [*+] ) (?: [`$\[] | \.\  | \ [a-z]{2} ) )
        ",
        message: "`{}` is what Markdown link removal leaves of a regex that began `[...](...)`",
        example_stems: &[],
        is_docstring_only: false,
    },
    BuiltInPattern {
        rule: Rule::Mojibake,
        needles: &["Ã", "Â", "â", "Å", "Ä", "Î", "Ï", "Ð", "Ñ", "ã", "ä", "å", "æ", "ç", "è", "é", "ï", "ð"],
        // A leading byte, then as many continuation bytes as it requires. Accented letters also precede real
        // quotes and dashes, so rarer leading bytes must occur twice. The first two alternatives skip
        // uppercase Portuguese, and powers of a matrix with a circumflex.
        regex: r"(?x)
            [A-ZÇ]Ã[”»’…—–]
          | (?:^|[\s(=+|⟨]) Â[²³¹†]
          | (?P<hit>
                (?: [ÂÃ] CONTINUATION | [ÄÅÎÏ] [\x{80}-\x{9f}¡-ª¬-º¼-¿ŒœŠšŸžŽƒˆ˜™†‡‚„‰]
                  | â [€‚„†‡ˆ‰Š”•–—˜™šœž\x{80}-\x{9f}] CONTINUATION
                  | ï [»¿¼¸¬] CONTINUATION | ð [Ÿ\x{9f}] CONTINUATION{2} )+
              | (?: [ÐÑ] CONTINUATION ){2,} | (?: [ã-éï] CONTINUATION{2} ){2,}
              | â€ )
        ",
        message: "`{}` is UTF-8 that was decoded with the wrong encoding",
        example_stems: &[
            "mojibake", "encod", "decod", "utf-8", "utf8", "latin-1", "latin1", "iso-8859", "1252", "garbl",
            ">>> ",
        ],
        is_docstring_only: false,
    },
    BuiltInPattern {
        rule: Rule::Mojibake,
        needles: &["\u{fffd}"],
        regex: r#"[`'"(]\x{FFFD}[`'")]|(?P<hit>\x{FFFD}+)"#,
        message: "U+FFFD stands where a character could not be decoded",
        example_stems: &["fffd", "replacement", "decod", "utf-8", "utf8", ">>> "],
        is_docstring_only: false,
    },
];
