#include "binding.hpp"

NB_MODULE(_native, module) {
  sprague::bind_quotients(module);
}
