#include "frame/settings.h"

bool ccp_settings_apply(const struct ccp_frame *frame, const struct ccp_option *options,
                        void *values, uint32_t given, struct ccp_error *err)
{
	const struct ccp_column *keys = ccp_field_column(frame, CCP_SETTING_KEY);
	const struct ccp_column *texts = ccp_field_column(frame, CCP_SETTING_VALUE);
	for (size_t row = 0; row < ccp_rows(frame, CCP_SETTINGS); row++) {
		/* A key that is not in this table belongs to another stage. */
		const struct ccp_option *option = ccp_option_find(options, ccp_text_at(keys, row));
		if (!option || given & 1U << (option - options))
			continue;
		if (!ccp_option_assign(option, values, ccp_text_at(texts, row), err)) {
			err->status = CCP_FAILED;
			ccp_error_prefix(err, "the frame's setting %s", option->name);
			return false;
		}
	}
	return true;
}
