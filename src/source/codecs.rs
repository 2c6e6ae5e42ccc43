//! The supported codecs, under the names and aliases that CPython's `encodings` package gives them.

use encoding_rs as web;

use super::encoding::Encoding::{self, Ascii, Cp437, Cp850, Latin1, Utf8, Web};

/// Each row has an encoding and its normalized names, separated by spaces.
#[rustfmt::skip]
static CODECS: &[(Encoding, &str)] = &[
    (Utf8, "utf_8 cp65001 u8 utf utf8 utf8_ucs2 utf8_ucs4"),
    (Utf8, "utf_8_sig"),
    (Ascii, "ascii 646 ansi_x3.4_1968 ansi_x3.4_1986 ansi_x3_4_1968 cp367 csascii \
        ibm367 iso646_us iso_646.irv_1991 iso_ir_6 us us_ascii"),
    (Latin1, "latin_1 8859 cp819 csisolatin1 ibm819 iso8859 iso8859_1 iso_8859_1 \
        iso_8859_1_1987 iso_ir_100 l1 latin latin1"),
    (Cp437, "cp437 437 cspc8codepage437 ibm437"),
    (Cp850, "cp850 850 cspc850multilingual ibm850"),
    (Web(&web::IBM866_INIT), "cp866 866 csibm866 ibm866"),
    (Web(&web::WINDOWS_874_INIT), "cp874 874 ms874 windows_874"),
    (Web(&web::WINDOWS_1250_INIT), "cp1250 1250 windows_1250"),
    (Web(&web::WINDOWS_1251_INIT), "cp1251 1251 windows_1251"),
    (Web(&web::WINDOWS_1252_INIT), "cp1252 1252 windows_1252"),
    (Web(&web::WINDOWS_1253_INIT), "cp1253 1253 windows_1253"),
    (Web(&web::WINDOWS_1254_INIT), "cp1254 1254 windows_1254"),
    (Web(&web::WINDOWS_1255_INIT), "cp1255 1255 windows_1255"),
    (Web(&web::WINDOWS_1256_INIT), "cp1256 1256 windows_1256"),
    (Web(&web::WINDOWS_1257_INIT), "cp1257 1257 windows_1257"),
    (Web(&web::WINDOWS_1258_INIT), "cp1258 1258 windows_1258"),
    (Web(&web::ISO_8859_2_INIT), "iso8859_2 csisolatin2 iso_8859_2 iso_8859_2_1987 iso_ir_101 l2 latin2"),
    (Web(&web::ISO_8859_3_INIT), "iso8859_3 csisolatin3 iso_8859_3 iso_8859_3_1988 iso_ir_109 l3 latin3"),
    (Web(&web::ISO_8859_4_INIT), "iso8859_4 csisolatin4 iso_8859_4 iso_8859_4_1988 iso_ir_110 l4 latin4"),
    (Web(&web::ISO_8859_5_INIT), "iso8859_5 csisolatincyrillic cyrillic iso_8859_5 iso_8859_5_1988 \
        iso_ir_144"),
    (Web(&web::ISO_8859_6_INIT), "iso8859_6 arabic asmo_708 csisolatinarabic ecma_114 iso_8859_6 \
        iso_8859_6_1987 iso_ir_127"),
    (Web(&web::ISO_8859_7_INIT), "iso8859_7 csisolatingreek ecma_118 elot_928 greek greek8 iso_8859_7 \
        iso_8859_7_1987 iso_ir_126"),
    (Web(&web::ISO_8859_8_INIT), "iso8859_8 csisolatinhebrew hebrew iso_8859_8 iso_8859_8_1988 \
        iso_ir_138"),
    (Web(&web::ISO_8859_10_INIT), "iso8859_10 csisolatin6 iso_8859_10 iso_8859_10_1992 iso_ir_157 l6 \
        latin6"),
    (Web(&web::ISO_8859_13_INIT), "iso8859_13 iso_8859_13 l7 latin7"),
    (Web(&web::ISO_8859_14_INIT), "iso8859_14 iso_8859_14 iso_8859_14_1998 iso_celtic iso_ir_199 l8 \
        latin8"),
    (Web(&web::ISO_8859_15_INIT), "iso8859_15 iso_8859_15 l9 latin9"),
    (Web(&web::ISO_8859_16_INIT), "iso8859_16 iso_8859_16 iso_8859_16_2001 iso_ir_226 l10 latin10"),
    (Web(&web::WINDOWS_1254_INIT), "iso8859_9 csisolatin5 iso_8859_9 iso_8859_9_1989 iso_ir_148 l5 latin5"),
    (Web(&web::WINDOWS_874_INIT), "iso8859_11 iso_8859_11 iso_8859_11_2001 thai"),
    (Web(&web::WINDOWS_874_INIT), "tis_620 iso_ir_166 tis620 tis_620_0 tis_620_2529_0 tis_620_2529_1"),
    (Web(&web::KOI8_R_INIT), "koi8_r cskoi8r"),
    (Web(&web::KOI8_U_INIT), "koi8_u"),
    (Web(&web::MACINTOSH_INIT), "mac_roman macintosh macroman"),
    (Web(&web::X_MAC_CYRILLIC_INIT), "mac_cyrillic maccyrillic"),
    (Web(&web::SHIFT_JIS_INIT), "shift_jis csshiftjis s_jis shiftjis sjis x_mac_japanese"),
    (Web(&web::SHIFT_JIS_INIT), "cp932 932 ms932 ms_kanji mskanji windows_31j"),
    (Web(&web::EUC_JP_INIT), "euc_jp eucjp u_jis ujis"),
    (Web(&web::EUC_KR_INIT), "euc_kr euckr korean ks_c_5601 ks_c_5601_1987 ks_x_1001 ksc5601 ksx1001 \
        x_mac_korean"),
    (Web(&web::EUC_KR_INIT), "cp949 949 ms949 uhc"),
    (Web(&web::GBK_INIT), "gb2312 chinese csiso58gb231280 euc_cn euccn eucgb2312_cn gb2312_1980 \
        gb2312_80 iso_ir_58 x_mac_simp_chinese"),
    (Web(&web::GBK_INIT), "gbk 936 cp936 ms936"),
    (Web(&web::GB18030_INIT), "gb18030 gb18030_2000"),
    (Web(&web::BIG5_INIT), "big5 big5_tw csbig5 x_mac_trad_chinese"),
    (Web(&web::BIG5_INIT), "cp950 950 ms950"),
    (Web(&web::BIG5_INIT), "big5hkscs big5_hkscs hkscs"),
];

/// The encoding that CPython uses for a `coding` comment with this `name`.
pub fn find_encoding(name: &str) -> Option<Encoding> {
    let name = name.to_ascii_lowercase();
    let words: Vec<&str> = name.split(['-', '_']).filter(|word| !word.is_empty()).collect();
    // The tokenizer accepts any suffix on these names, as in Emacs's `utf-8-unix`.
    match words[..] {
        ["utf", "8", ..] => return Some(Utf8),
        ["latin", "1", ..] | ["iso", "8859" | "latin", "1", ..] => return Some(Latin1),
        _ => {}
    }
    let normalized_name = words.join("_");
    let find_row = |name: &str| CODECS.iter().find(|(_, names)| names.split(' ').any(|alias| alias == name));
    let row = find_row(&normalized_name).or_else(|| find_row(&normalized_name.replace('.', "_")));
    row.map(|&(encoding, _)| encoding)
}
