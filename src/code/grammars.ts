import type { Kind } from "./formats/part.ts";

/** What the nodes of one tree-sitter grammar mean. */
export interface Grammar {
  kinds: ReadonlyMap<string, Kind>;
  /** Nodes such as `export ...` that belong to the one definition inside them. */
  wrappers: string[];
  /** Nodes that define nothing themselves but may hold definitions. */
  holders: string[];
  /** Values that make the variable that they are assigned to a function. */
  lambdas: string[];
  decorators: string[];
  imports: string[];
  /** Strings that may span lines, inside which indentation is content. */
  strings: string[];
  /** What must stand before and after a lone member for it to parse. */
  memberFrames: [before: string, after: string][];
}

type Table = Partial<Record<Kind | Exclude<keyof Grammar, "kinds" | "memberFrames">, string>>;

function grammar(table: Table, ...memberFrames: Grammar["memberFrames"]): Grammar {
  const list = (key: keyof Table) => table[key]?.trim().split(/\s+/) ?? [];
  const kinds = ["function", "class", "type", "value"] as const;
  return {
    kinds: new Map(kinds.flatMap((kind) => list(kind).map((type) => [type, kind]))),
    wrappers: list("wrappers"),
    holders: [...list("holders"), ...list("wrappers"), "ERROR"],
    lambdas: list("lambdas"),
    decorators: list("decorators"),
    imports: list("imports"),
    strings: list("strings"),
    memberFrames,
  };
}

const IN_CLASS: [string, string] = ["class Frame {\n", "\n}"];

const ECMASCRIPT = grammar(
  {
    function: `function_declaration generator_function_declaration function_signature method_definition
      abstract_method_signature`,
    class: "class_declaration abstract_class_declaration internal_module module",
    type: "interface_declaration type_alias_declaration enum_declaration",
    value: "variable_declarator assignment_expression field_definition public_field_definition pair export_statement",
    wrappers: "export_statement ambient_declaration lexical_declaration variable_declaration expression_statement",
    holders: `call_expression arguments parenthesized_expression unary_expression member_expression statement_block
      function_expression arrow_function if_statement else_clause try_statement return_statement object class_body
      class as_expression satisfies_expression`,
    lambdas: "arrow_function function_expression generator_function",
    decorators: "decorator",
    imports: "import_statement",
    strings: "template_string string",
  },
  IN_CLASS,
  ["const Frame = {\n", "\n}"],
);

const C_FAMILY = grammar(
  {
    function: "function_definition preproc_function_def",
    class: "class_specifier struct_specifier",
    type: "enum_specifier union_specifier type_definition alias_declaration concept_definition",
    value: "declaration field_declaration preproc_def",
    wrappers: "template_declaration",
    holders: `preproc_if preproc_ifdef preproc_else preproc_elif linkage_specification namespace_definition
      declaration_list field_declaration_list`,
    decorators: "attribute_declaration",
    imports: "preproc_include",
    strings: "raw_string_literal string_literal",
  },
  ["struct Frame {\n", "\n};"],
);

const GRAMMARS: Record<string, Grammar> = {
  typescript: ECMASCRIPT,
  tsx: ECMASCRIPT,
  javascript: ECMASCRIPT,
  c: C_FAMILY,
  cpp: C_FAMILY,
  python: grammar({
    function: "function_definition",
    class: "class_definition",
    type: "type_alias_statement",
    value: "assignment",
    wrappers: "decorated_definition expression_statement",
    holders: "block if_statement elif_clause else_clause try_statement except_clause",
    lambdas: "lambda",
    decorators: "decorator",
    imports: "import_statement import_from_statement future_import_statement",
    strings: "string",
  }),
  go: grammar({
    function: "function_declaration method_declaration",
    type: "type_spec type_alias",
    value: "const_spec var_spec",
    wrappers: "type_declaration const_declaration var_declaration",
    holders: "var_spec_list",
    lambdas: "func_literal",
    imports: "import_spec",
    strings: "raw_string_literal",
  }),
  rust: grammar({
    function: "function_item function_signature_item macro_definition",
    class: "impl_item trait_item mod_item",
    type: "struct_item enum_item union_item type_item",
    value: "const_item static_item",
    holders: "declaration_list foreign_mod_item",
    decorators: "attribute_item",
    imports: "use_declaration",
    strings: "string_literal raw_string_literal",
  }),
  java: grammar(
    {
      function: "method_declaration constructor_declaration compact_constructor_declaration",
      class: "class_declaration interface_declaration enum_declaration record_declaration",
      type: "annotation_type_declaration",
      value: "field_declaration constant_declaration",
      holders: "class_body interface_body enum_body enum_body_declarations",
      decorators: "annotation marker_annotation",
      imports: "import_declaration",
      strings: "string_literal",
    },
    IN_CLASS,
  ),
  "c-sharp": grammar(
    {
      function: "method_declaration constructor_declaration local_function_statement",
      class: "class_declaration struct_declaration interface_declaration record_declaration",
      type: "enum_declaration delegate_declaration",
      value: "field_declaration property_declaration event_field_declaration",
      wrappers: "global_statement",
      holders: "namespace_declaration declaration_list preproc_if preproc_else preproc_elif",
      decorators: "attribute_list",
      imports: "using_directive",
      strings: "verbatim_string_literal raw_string_literal interpolated_string_expression",
    },
    IN_CLASS,
  ),
  ruby: grammar({
    function: "method singleton_method",
    class: "class module",
    value: "assignment",
    holders: "body_statement singleton_class do_block if unless then else",
    lambdas: "lambda",
    strings: "string heredoc_body",
  }),
  php: grammar(
    {
      function: "function_definition method_declaration",
      class: "class_declaration interface_declaration trait_declaration enum_declaration",
      value: "const_declaration property_declaration",
      holders: "namespace_definition compound_statement declaration_list enum_declaration_list if_statement",
      decorators: "attribute_list",
      imports: "namespace_use_declaration",
      strings: "string encapsed_string heredoc nowdoc",
    },
    ["<?php\n", ""],
    ["<?php class Frame {\n", "\n}"],
  ),
  bash: grammar({
    function: "function_definition",
    value: "variable_assignment",
    wrappers: "declaration_command",
    strings: "string raw_string heredoc_body",
  }),
};

export function grammarOf(language: string | undefined): Grammar | undefined {
  return language === undefined ? undefined : GRAMMARS[language];
}

export function isEcmaScript(language: string | undefined): boolean {
  return grammarOf(language) === ECMASCRIPT;
}
