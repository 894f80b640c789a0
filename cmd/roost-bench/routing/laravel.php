<?php
// Prints the routes that Laravel's router makes of routes/web.php and routes/api.php, without loading the application.
error_reporting(E_ERROR);
require 'Illuminate/autoload.php';

$container = new Illuminate\Container\Container();
$router = $container['router'] = new Illuminate\Routing\Router(new Illuminate\Events\Dispatcher($container), $container);
Illuminate\Support\Facades\Facade::setFacadeApplication($container);
$router->group([], 'routes/web.php');
$router->group(['prefix' => 'api'], 'routes/api.php');

$folders = json_decode(file_get_contents('composer.json'), true)['autoload']['psr-4'];
echo "files routes/\n";
foreach ($router->getRoutes() as $route) {
    [$class, $method] = explode('@', $route->getActionName());
    $file = strtr(strtr($class, $folders), '\\', '/') . '.php';
    $handler = is_file($file) && str_contains(file_get_contents($file), "function $method(") ? "$file#$method" : '';
    foreach (count($route->methods()) > 5 ? ['ANY'] : array_diff($route->methods(), ['HEAD']) as $verb) {
        echo "route $verb /{$route->uri()} $handler\n";
    }
}
