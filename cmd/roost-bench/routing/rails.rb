# Prints the routes that ActionDispatch makes of config/routes.rb, without loading the application.
# A constant or a method of the application or of another gem is a stand-in that declares nothing.
require "active_support/all"
require "action_controller"

class StandIn < Regexp
  def initialize = super("[^/]+")
  def self.const_missing(_) = self
  def self.method_missing(name, *) = name.start_with?("to_") ? super : self
  def self.call(_) = nil
  def self.matches?(_) = true
  def self.to_s = "x"
  def self.to_str = "x"
end

def Object.const_missing(_) = StandIn
ActionDispatch::Routing::Mapper.define_method(:method_missing) { |*, &block| block&.call }
ActionDispatch::Routing::Mapper.define_method(:mount) { |app, options = nil| match((options || {})[:at] || app.values.first, to: StandIn, via: :all) }
ActionDispatch::Routing::Mapper::Mapping.prepend(Module.new { def verify_regexp_requirements(*) = nil })

ROUTES = ActionDispatch::Routing::RouteSet.new
ROUTES.draw_paths << Pathname("config/routes")
def StandIn.routes = ROUTES
def StandIn.root = Pathname(".")
Rails = StandIn
load "config/routes.rb"

puts "files config/routes"
ROUTES.routes.each do |route|
  controller, action = route.defaults.values_at(:controller, :action)
  file = "app/controllers/#{controller}_controller.rb"
  handler = "#{file}##{action}" if File.exist?(file) && File.read(file).match?(/^\s*def #{action}\b/)
  (route.verb.presence || "ANY").split("|").each { |verb| puts "route #{verb} #{route.path.spec} #{handler}" }
end
