package provider

// ModelVariables names the variables by which the dialect's program finds its model and
// logs in there. A name that ends in * stands for all that begin so. A key that opens more
// than a model, such as a cloud account's, is not among them, and needs pass_env.
func (d Dialect) ModelVariables() []string {
	return map[Dialect][]string{
		Claude: {
			"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_BASE_URL", "ANTHROPIC_CUSTOM_HEADERS", "ANTHROPIC_MODEL", "ANTHROPIC_DEFAULT_*",
			"CLAUDE_CODE_*", "CLAUDE_CONFIG_DIR", "DISABLE_AUTOUPDATER", "DISABLE_TELEMETRY", "DISABLE_ERROR_REPORTING",
			"ANTHROPIC_BEDROCK_*", "AWS_BEARER_TOKEN_BEDROCK", "AWS_REGION", "ANTHROPIC_VERTEX_*", "CLOUD_ML_REGION", "ANTHROPIC_FOUNDRY_*",
		},
		Codex: {"OPENAI_API_KEY", "OPENAI_BASE_URL", "AZURE_OPENAI_API_KEY", "CODEX_API_KEY", "CODEX_HOME"},
		Gemini: {
			"GEMINI_*", "GOOGLE_API_KEY", "GOOGLE_GEMINI_BASE_URL", "GOOGLE_VERTEX_BASE_URL", "GOOGLE_GENAI_*", "GOOGLE_CLOUD_PROJECT", "GOOGLE_CLOUD_LOCATION",
		},
		OpenCode: {
			"OPENCODE_*", "ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY", "OPENROUTER_API_KEY",
		},
	}[d]
}
