// The extension module, to which each kernel adds its own names.
#include "binding.hpp"

namespace sprague {

void bind_array_game(nb::module_&);
void bind_automata(nb::module_&);
void bind_chomp(nb::module_&);
void bind_chomp_sieve(nb::module_&);
void bind_completions(nb::module_&);
void bind_cram(nb::module_&);
void bind_edge_pairs(nb::module_&);
void bind_graphs(nb::module_&);
void bind_nimbers(nb::module_&);
void bind_placements(nb::module_&);
void bind_quotients(nb::module_&);
void bind_runs(nb::module_&);
void bind_line_outcomes(nb::module_&);
void bind_line_values(nb::module_&);
void bind_octal(nb::module_&);
void bind_search(nb::module_&);
void bind_shadows(nb::module_&);
void bind_splits(nb::module_&);
void bind_range_mex(nb::module_&);
void bind_subtraction(nb::module_&);

}  // namespace sprague

NB_MODULE(_native, module) {
  // Cached automata may outlive the interpreter; that is no news for a user.
  nanobind::set_leak_warnings(false);
  sprague::bind_array_game(module);
  sprague::bind_automata(module);
  sprague::bind_chomp(module);
  sprague::bind_chomp_sieve(module);
  sprague::bind_completions(module);
  sprague::bind_cram(module);
  sprague::bind_edge_pairs(module);
  sprague::bind_graphs(module);
  sprague::bind_nimbers(module);
  sprague::bind_placements(module);
  sprague::bind_quotients(module);
  sprague::bind_runs(module);
  sprague::bind_line_outcomes(module);
  sprague::bind_line_values(module);
  sprague::bind_octal(module);
  sprague::bind_search(module);
  sprague::bind_shadows(module);
  sprague::bind_splits(module);
  sprague::bind_range_mex(module);
  sprague::bind_subtraction(module);
}
