#pragma once

#define CCP_VERSION "0.1.0"
