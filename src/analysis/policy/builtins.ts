const words = (text: string) => text.trim().split(/\s+/);

/**
 * What OPA's WASM modules implement themselves, and what opa-wasm adds. Any other built-in would fail
 * only when reached.
 */
export const WASM_BUILTINS = new Set(
  words(`
    assign eq equal neq gt gte lt lte plus minus mul div rem and or
    internal.member_2 internal.member_3 internal.template_string internal.print print
    rego.metadata.chain rego.metadata.rule
    abs ceil floor round to_number type_name numbers.range
    is_array is_boolean is_null is_number is_object is_set is_string
    bits.and bits.lsh bits.negate bits.or bits.rsh bits.xor
    concat contains startswith endswith indexof lower upper replace split substring format_int sprintf
    trim trim_left trim_right trim_prefix trim_suffix trim_space strings.replace_n strings.reverse
    regex.match regex.is_valid regex.find_all_string_submatch_n regex.split glob.match
    count sum product max min sort union intersection walk graph.reachable
    array.concat array.flatten array.reverse array.slice
    object.get object.keys object.filter object.remove object.union object.union_n
    base64.encode base64.decode base64.is_valid base64url.encode base64url.decode
    json.marshal json.unmarshal json.is_valid json.filter json.remove
    yaml.is_valid yaml.marshal yaml.unmarshal net.cidr_contains net.cidr_intersects
  `),
);
